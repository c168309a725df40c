/**
 * The seam between Sulong and {@link org.accrun.language.bytecode}. This package is internal.
 *
 * <ul>
 *   <li>{@link org.accrun.language.sulong.hot.HotCode} is told of each function, and gives it the counting nodes
 *       {@code CountedFunction} and {@code CountedLoop}. Those also enter the bytecode.
 *   <li>{@code RoutineReader} and {@code OperandReader} copy what Sulong has parsed into a routine.
 *   <li>A {@code Stub} has Sulong do one operation for bytecode, and a {@code Crossing} carries a value either way.
 * </ul>
 */
package org.accrun.language.sulong.hot;
