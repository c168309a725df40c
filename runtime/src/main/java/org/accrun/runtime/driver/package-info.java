/** Calls into native drivers, and the cache of what their compilers make, for every back end that has one. */
package org.accrun.runtime.driver;
