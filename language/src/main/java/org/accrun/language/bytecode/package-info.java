/**
 * Turns loops and functions of host code into JVM bytecode. HotSpot compiles that in milliseconds, where the Graal
 * compiler, itself cold Java code, needs seconds. This package is internal, and knows nothing of Sulong: it reads a {@link
 * org.accrun.language.bytecode.Routine}, and leaves the rest to an {@link org.accrun.language.bytecode.Interpreter}.
 *
 * <ul>
 *   <li>{@link org.accrun.language.bytecode.HotMethods} is the way in.
 *   <li>{@code Unit} is a function or one loop of it. {@code UnitWriter} writes its control flow, {@code Effects} its accesses
 *       and calls, {@code Expressions} its arithmetic and {@code Intrinsics} what the interpreter computes in Java.
 *   <li>{@code Callees} gives every other operation a method, which {@code GeneratedClasses} makes at its first use: one of
 *       {@code Bridges} or {@code NativeCalls}.
 *   <li>Generated code calls {@code Support}, {@code Halves} and {@code Atomics}.
 * </ul>
 */
package org.accrun.language.bytecode;
