/**
 * What the kernel IR means. {@link org.accrun.compiler.interpret.Arithmetic} alone defines its operators, and the rest call it:
 *
 * <ul>
 *   <li>{@code Formula} evaluates the IR on the host, whenever accrun needs a value;
 *   <li>{@code FoldConstants} rewrites an expression as far as its operands are known;
 *   <li>{@code Interpreter} is the tests' oracle for passes, emitters and {@code Formula}, and so shares no more with them.
 * </ul>
 */
package org.accrun.compiler.interpret;
