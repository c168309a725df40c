/** Calls into native drivers, for every back end that has one. */
package org.accrun.runtime.driver;
