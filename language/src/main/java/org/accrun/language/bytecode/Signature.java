package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.accrun.language.bytecode.Routine.Step;
import org.jspecify.annotations.Nullable;

/**
 * The type of a generated method, apart from the two parameters that {@linkplain UnitWriter all have}.
 *
 * @param result null for none
 */
record Signature(@Nullable Scalar result, List<Scalar> parameters) {
    /** That of the methods which the interpreter calls, and of {@link Interpreter.Fallback#run}. */
    static final MethodType CROSSING = MethodType.methodType(long.class, Object.class, long.class, Values.class);

    /** The JVM allows 255 slots. */
    private static final int MOST_PARAMETERS = 120;

    Signature {
        if (parameters.size() > MOST_PARAMETERS) {
            throw new Declined(parameters.size() + " arguments");
        }
    }

    static Signature of(Step call) {
        List<Scalar> parameters = new ArrayList<>();
        for (Operand operand : call.operands()) {
            parameters.add(operand.type().passed());
        }
        return new Signature(call.result() == null ? null : call.type().passed(), parameters);
    }

    /** Variable arguments come as one more parameter, their address. */
    static Signature of(Routine routine) {
        List<Scalar> parameters = new ArrayList<>();
        for (Routine.Parameter parameter : routine.parameters()) {
            parameters.add(parameter.variable().type().passed());
        }
        if (routine.variadic()) {
            parameters.add(Scalar.POINTER);
        }
        return new Signature(routine.result() == null ? null : routine.result().passed(), parameters);
    }

    MethodTypeDesc descriptor() {
        List<ClassDesc> all = new ArrayList<>(List.of(CD_Object, CD_long));
        for (Scalar parameter : parameters) {
            all.add(parameter.descriptor());
        }
        return MethodTypeDesc.of(result == null ? CD_void : result.descriptor(), all);
    }

    MethodType methodType() {
        return MethodType.fromMethodDescriptorString(descriptor().descriptorString(), null);
    }

    /** In a method of this type, pushes one parameter. */
    Scalar push(CodeBuilder code, int index) {
        code.loadLocal(parameters.get(index).kind(), code.parameterSlot(2 + index));
        return parameters.get(index);
    }

    /** In a method of this type, pushes the arguments for a call that takes the parameters from {@code first} on. */
    void forward(CodeBuilder code, int first) {
        code.aload(UnitWriter.STACK).lload(UnitWriter.STACK_POINTER);
        for (int i = first; i < parameters.size(); i++) {
            push(code, i);
        }
    }

    void giveBack(CodeBuilder code) {
        code.return_(result == null ? TypeKind.VOID : result.kind());
    }

    /** Returns the result whose bits are on the stack, as a {@code long}. */
    void giveBackBits(CodeBuilder code) {
        if (result != null) {
            result.fromBits(code);
        }
        giveBack(code);
    }
}
