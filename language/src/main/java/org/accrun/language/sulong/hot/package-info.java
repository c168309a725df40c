/**
 * Turns the loops and functions that Sulong finds itself repeating into JVM bytecode. HotSpot compiles that in
 * milliseconds, where the Graal compiler, itself cold Java code, needs seconds. This package is internal.
 *
 * <ul>
 *   <li>{@link org.accrun.language.sulong.hot.HotCode} is told of each function, and gives it the counting nodes
 *       {@code CountedFunction} and {@code CountedLoop}. Those also enter the bytecode.
 *   <li>{@code Unit} is a function or one loop of it. {@code UnitWriter} writes its control flow, {@code Expressions} its
 *       arithmetic, {@code Memory} its accesses and {@code Intrinsics} what Sulong computes in Java.
 *   <li>{@code Callees} gives every other operation a method, which {@code GeneratedClasses} makes at its first use: one of
 *       {@code Bridges} or {@code NativeCalls}. What it cannot reach so, a {@code Stub} has Sulong do.
 * </ul>
 *
 * A unit that holds a value with no {@code Scalar}, such as a {@code long double}, stays with Sulong and Graal.
 */
package org.accrun.language.sulong.hot;
