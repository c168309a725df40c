package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.accrun.language.bytecode.Operand.Variable;
import org.accrun.language.bytecode.Routine.Step;
import org.jspecify.annotations.Nullable;

/** Writes the steps that use memory or another method, and stores the results of all. */
final class Effects {
    private final CodeBuilder code;
    private final Callees callees;
    private final Expressions expressions;
    private final Operands values;
    private final Memory memory;
    private final Intrinsics intrinsics;

    /** The variable that holds the last exception. */
    final int exception;

    private final int scratch;

    Effects(CodeBuilder code, Memory memory, Unit unit, Callees callees, Expressions expressions) {
        this.code = code;
        this.callees = callees;
        this.expressions = expressions;
        this.memory = memory;
        values = expressions.values;
        intrinsics = new Intrinsics(code, unit, values, memory);
        exception = code.allocateLocal(TypeKind.REFERENCE);
        scratch = code.allocateLocal(TypeKind.LONG);
    }

    void write(Step step) {
        switch (step.operation()) {
            case Operation.Load load -> {
                memory.load(step.type(), () -> values.push(step.operand(0)), 0, values);
                if (load.ordered()) {
                    memory.fence(false);
                }
            }
            case Operation.Store store -> {
                if (store.ordered()) {
                    memory.fence(false);
                }
                memory.store(step.operand(1), () -> values.push(step.operand(0)), 0, values);
                if (store.ordered()) {
                    memory.fence(store.sequential());
                }
            }
            case Operation.Allocate room -> {
                code.lload(UnitWriter.STACK_POINTER);
                values.pushExtended(step.operand(0), false, TypeKind.LONG);
                code.loadConstant(room.bytes()).lmul();
                allocate(room);
            }
            case Operation.Call call -> {
                if (!intrinsics.write(call.declared(), step)) {
                    Callees.Method method = callees.call(call, step);
                    pushArguments(step.operands());
                    method.invoke(code);
                    receive(step.result());
                }
            }
            case Operation.Landing landing -> {
                callees.landing(landing)
                        .invoke(code.aload(UnitWriter.STACK)
                                .lload(UnitWriter.STACK_POINTER)
                                .aload(exception));
                receive(step.result());
            }
            case Operation.Atomic atomic -> atomic(atomic, step);
            case Operation.Plain plain when plain == Operation.Plain.FENCE -> memory.fence(true);
            case Operation.Conversion conversion
            when conversion == Operation.Conversion.BITS && !Unit.isScalar(step) -> {
                spill(step.operand(0));
                receive(step.type());
            }
            default -> expressions.compute(step);
        }
        values.store(step.result());
    }

    private void atomic(Operation.Atomic operation, Step step) {
        Scalar scalar = Scalar.of(step.operand(1).type());
        if (scalar.isReal() || scalar == Scalar.I1) {
            throw new Declined("an atomic operation on " + scalar);
        }
        ClassDesc type = scalar.kind().upperBound();
        step.operands().forEach(values::push);
        if (scalar.bits < Integer.SIZE) {
            if (operation != Operation.Atomic.COMPARE_AND_EXCHANGE) {
                code.dup();
            }
            code.loadConstant(scalar.bits).loadConstant(Atomics.number(operation));
            code.invokestatic(
                    Atomics.CLASS, "narrow", MethodTypeDesc.of(CD_int, CD_long, CD_int, CD_int, CD_int, CD_int));
        } else {
            List<ClassDesc> parameters =
                    new ArrayList<>(Collections.nCopies(step.operands().size(), type));
            parameters.set(0, CD_long);
            code.invokestatic(Atomics.CLASS, Atomics.method(operation), MethodTypeDesc.of(type, parameters));
        }
        if (operation == Operation.Atomic.COMPARE_AND_EXCHANGE) {
            code.with(StackInstruction.of(type.equals(CD_long) ? Opcode.DUP2 : Opcode.DUP));
            values.push(step.operand(1));
            code.invokestatic(Support.CLASS, "isSame", MethodTypeDesc.of(CD_int, type, type));
        }
    }

    /** Follows the stack pointer and a size, and leaves the new stack pointer. */
    void allocate(Operation.Allocate room) {
        code.loadConstant(Math.max(room.alignment(), Memory.ALIGNMENT));
        code.invokestatic(Support.CLASS, "allocate", MethodTypeDesc.of(CD_long, CD_long, CD_long, CD_long));
        code.dup2().lstore(UnitWriter.STACK_POINTER);
    }

    /** The callee's stack begins below the copies of the arguments. */
    private void pushArguments(List<Operand> arguments) {
        long bytes = 0;
        for (Operand argument : arguments) {
            bytes += argument.type() instanceof Scalar ? 0 : argument.type().bytes();
        }
        code.aload(UnitWriter.STACK);
        if (bytes == 0) {
            code.lload(UnitWriter.STACK_POINTER);
        } else {
            memory.below(bytes).dup2().lstore(scratch);
        }
        long offset = 0;
        for (Operand argument : arguments) {
            if (argument.type() instanceof Scalar) {
                values.push(argument);
            } else {
                memory.store(argument, () -> code.lload(scratch), offset, values);
                code.lload(scratch).loadConstant(offset).ladd();
                offset += argument.type().bytes();
            }
        }
    }

    /** Pushes a value as it is {@linkplain ValueType#passed passed}. A copy stays until the stack pointer is next used. */
    void pass(Operand value) {
        if (value.type() instanceof Scalar) {
            values.push(value);
        } else {
            spill(value);
        }
    }

    private void spill(Operand value) {
        memory.below(value.type().bytes()).lstore(scratch);
        memory.store(value, () -> code.lload(scratch), 0, values);
        code.lload(scratch);
    }

    /** Turns a value that has been {@linkplain ValueType#passed passed} into its parts. */
    void receive(@Nullable Variable value) {
        if (value != null && !(value.type() instanceof Scalar)) {
            receive(value.type());
        }
    }

    private void receive(ValueType type) {
        code.lstore(scratch);
        memory.load(type, () -> code.lload(scratch), 0, values);
    }
}
