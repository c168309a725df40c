/**
 * All that accrun knows of Sulong's internals, which are reachable because Sulong is on the class path. They are no
 * stable interface, so a new version of Sulong is checked against this package.
 */
package org.accrun.language.sulong;
