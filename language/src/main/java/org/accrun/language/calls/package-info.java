/**
 * Calls of a program's functions from Java. A {@link org.accrun.language.calls.Member} picks the function, {@code
 * Scalars} and {@code Pointee} convert its arguments by the rules of {@code JavaTypes}, and {@link
 * org.accrun.language.calls.Calls} lends it the caller's memory while it runs.
 */
package org.accrun.language.calls;
