/**
 * {@code accrun cc} and {@code accrun c++}. {@link org.accrun.frontend.driver.Driver} carries out a {@code Request}: {@code
 * Compilation} makes a native object of a source, and {@code Link} a program or library of objects. Internal.
 */
package org.accrun.frontend.driver;
