package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_Throwable;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.function.LongFunction;
import org.accrun.language.bytecode.Callees.Method;
import org.accrun.language.bytecode.GeneratedClasses.Recipe;
import org.accrun.language.bytecode.Interpreter.Fallback;
import org.accrun.runtime.execution.EntryPoint;
import org.jspecify.annotations.Nullable;

/** The small methods that carry a call from compiled code to what it calls. */
final class Bridges {
    private static final ClassDesc FALLBACK = ClassDesc.of(Fallback.class.getName());
    private static final ClassDesc ENTRY = ClassDesc.of(Entry.class.getName());
    private static final ClassDesc LONG_FUNCTION = ClassDesc.of(LongFunction.class.getName());
    private static final int ENTRY_POINT_PARAMETERS = 6;

    private Bridges() {}

    /** Its fields are constants to HotSpot, because it is a record. */
    public record Entry(Interpreter interpreter, EntryPoint.Body body) {
        public long call(Object stack, long stackPointer, long a, long b, long c, long d, long e, long f) {
            // A tool's callback runs host code from within an entry point.
            interpreter.setStackPointer(stack, stackPointer);
            return body.call(a, b, c, d, e, f);
        }
    }

    /** A caller cannot name the function's own method, because the function is compiled only when the call is reached. */
    static Recipe toFunction(Method function, Signature type, String place) {
        return new Recipe(type.descriptor(), place, null, (code, _) -> {
            type.forward(code, 0);
            function.invoke(code);
            type.giveBack(code);
        });
    }

    /** The arguments after the first {@code fixed} go on the stack, as they do natively once the registers are used up. */
    static Recipe toVariadic(Method function, Signature type, int fixed, String place) {
        return new Recipe(type.descriptor(), place, null, (code, owner) -> {
            Memory memory = new Memory(code, owner);
            memory.below((long) (type.parameters().size() - fixed) * Long.BYTES).lstore(UnitWriter.STACK_POINTER);
            code.aload(UnitWriter.STACK).lload(UnitWriter.STACK_POINTER);
            for (int i = 0; i < type.parameters().size(); i++) {
                if (i < fixed) {
                    type.push(code, i);
                } else {
                    memory.beginAt(() -> code.lload(UnitWriter.STACK_POINTER), (long) (i - fixed) * Long.BYTES);
                    type.push(code, i).toBits(code);
                    memory.store(Scalar.I64);
                }
            }
            function.invoke(code.lload(UnitWriter.STACK_POINTER));
            type.giveBack(code);
        });
    }

    /** Gives null for arguments that do not fit, of which the interpreter then complains. */
    static @Nullable Recipe toEntryPoint(EntryPoint entry, Interpreter interpreter, Signature type, String place) {
        int count = entry.signature().length() - 1;
        if (type.parameters().size() < count || type.parameters().stream().anyMatch(Scalar::isReal)) {
            return null;
        }
        return new Recipe(type.descriptor(), place, new Entry(interpreter, entry.body()), (code, owner) -> {
            GeneratedClasses.pushConstant(code, owner, ENTRY);
            code.aload(UnitWriter.STACK).lload(UnitWriter.STACK_POINTER);
            for (int i = 0; i < ENTRY_POINT_PARAMETERS; i++) {
                if (i < count) {
                    type.push(code, i).toBits(code);
                } else {
                    code.lconst_0();
                }
            }
            code.invokevirtual(
                    ENTRY,
                    "call",
                    new Signature(Scalar.I64, Collections.nCopies(ENTRY_POINT_PARAMETERS, Scalar.I64)).descriptor());
            type.giveBackBits(code);
        });
    }

    static Recipe tracked(Signature type, boolean allocates, Method operator, Method notice) {
        return new Recipe(type.descriptor(), "", null, (code, _) -> {
            type.forward(code, 0);
            (allocates ? operator : notice).invoke(code);
            if (allocates) {
                int block = code.allocateLocal(TypeKind.LONG);
                code.dup2().lstore(block);
                type.forward(code, 1);
                type.push(code.lload(block), 0);
            } else {
                type.forward(code, 0);
            }
            (allocates ? notice : operator).invoke(code);
            type.giveBack(code);
        });
    }

    /** The first parameter of {@code type} is the function pointer, and the others are those of {@code called}. */
    static Recipe indirect(
            Signature type, Signature called, LongFunction<@Nullable MethodHandle> targets, Method otherwise) {
        return new Recipe(type.descriptor(), "", targets, (code, owner) -> {
            Label unknown = code.newLabel();
            GeneratedClasses.pushConstant(code, owner, LONG_FUNCTION);
            type.push(code, 0);
            code.invokeinterface(LONG_FUNCTION, "apply", MethodTypeDesc.of(CD_Object, CD_long));
            code.checkcast(CD_MethodHandle).dup().ifnull(unknown);
            type.forward(code, 1);
            code.invokevirtual(CD_MethodHandle, "invokeExact", called.descriptor());
            type.giveBack(code);
            code.labelBinding(unknown).pop();
            type.forward(code, 0);
            otherwise.invoke(code);
            type.giveBack(code);
        });
    }

    /** A parameter of {@code descriptor} beyond those of {@code type} is an exception. */
    static Recipe toInterpreter(Signature type, MethodTypeDesc descriptor, Fallback fallback) {
        return new Recipe(descriptor, "", fallback, (code, owner) -> {
            int count = type.parameters().size();
            GeneratedClasses.pushConstant(code, owner, FALLBACK);
            code.aload(UnitWriter.STACK).lload(UnitWriter.STACK_POINTER);
            code.new_(Values.CLASS)
                    .dup()
                    .loadConstant(count)
                    .invokespecial(Values.CLASS, ConstantDescs.INIT_NAME, MethodTypeDesc.of(CD_void, CD_int));
            for (int i = 0; i < count; i++) {
                type.push(Values.element(code.dup(), i), i).toBits(code);
                code.lastore();
            }
            if (descriptor.parameterCount() > 2 + count) {
                code.dup().aload(code.parameterSlot(2 + count)).putfield(Values.CLASS, "exception", CD_Throwable);
            }
            code.invokeinterface(
                    FALLBACK, "run", Signature.CROSSING.describeConstable().orElseThrow());
            type.giveBackBits(code);
        });
    }

    /** The way from the interpreter into a function. */
    static Recipe fromInterpreter(Method function, Signature type) {
        return new Recipe(Signature.CROSSING.describeConstable().orElseThrow(), "", null, (code, _) -> {
            code.aload(UnitWriter.STACK).lload(UnitWriter.STACK_POINTER);
            for (int i = 0; i < type.parameters().size(); i++) {
                type.parameters()
                        .get(i)
                        .fromBits(Values.element(code.aload(UnitWriter.FIRST_PARAMETER), i)
                                .laload());
            }
            function.invoke(code);
            if (type.result() == null) {
                code.lconst_0();
            } else {
                type.result().toBits(code);
            }
            code.lreturn();
        });
    }
}
