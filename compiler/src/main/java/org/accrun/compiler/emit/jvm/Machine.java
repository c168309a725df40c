package org.accrun.compiler.emit.jvm;

import java.lang.constant.ClassDesc;
import java.util.List;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;

/**
 * The bytecode that depends on where a kernel runs. Each method evaluates the operands of its node and leaves the result, if
 * there is one, on the stack, in the form that {@link JvmTypes} describes.
 */
public interface Machine {
    /** The parameters of the entry method. Every other method takes them first, so they always fill the first slots. */
    List<ClassDesc> context();

    /** Pushes the value of the kernel's parameter at {@code index}. */
    void parameter(ValueEmitter values, int index, Type type);

    void load(ValueEmitter values, Expr.Load load);

    void store(ValueEmitter values, Stmt.Store store);

    void atomic(ValueEmitter values, Stmt.Atomic atomic);

    void compareExchange(ValueEmitter values, Stmt.CompareExchange exchange);

    void query(ValueEmitter values, Expr.Question question);

    default void apply(ValueEmitter values, Expr.Apply apply) {
        MathCalls.emit(values, apply);
    }

    /** Calls a function that the kernel does not hold, because the machine supplies it. */
    default void call(ValueEmitter values, String name, Stmt.Call call) {
        throw new IllegalArgumentException("there is no function " + name);
    }

    /** Pushes the address of an array. */
    default void array(ValueEmitter values, Kernel.Array array) {
        throw new IllegalArgumentException("this machine has no arrays");
    }

    /** Emits a {@link Stmt.Barrier} or a {@link Stmt.Shuffle}. */
    default void cooperate(ValueEmitter values, Stmt stmt) {
        throw new IllegalArgumentException("this machine has no groups");
    }
}
