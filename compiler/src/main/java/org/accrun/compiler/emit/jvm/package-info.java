/**
 * Turns a kernel into JVM classes. {@link org.accrun.compiler.emit.jvm.JvmEmitter} writes control flow and arithmetic as
 * javac would, and leaves memory, threads and mathematical functions to a {@link org.accrun.compiler.emit.jvm.Machine}.
 */
package org.accrun.compiler.emit.jvm;
