/** {@code accrun explore}, without its terminal: {@link org.accrun.tools.explore.Session} carries out one line at a time. */
package org.accrun.tools.explore;
