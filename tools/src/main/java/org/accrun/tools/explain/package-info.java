/** {@code accrun explain}: what the compiler would make of each region, found with supposed values in place of a launch's. */
package org.accrun.tools.explain;
