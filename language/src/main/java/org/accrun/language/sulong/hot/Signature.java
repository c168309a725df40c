package org.accrun.language.sulong.hot;

import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.types.Type;
import com.oracle.truffle.llvm.runtime.types.VoidType;
import com.oracle.truffle.llvm.runtime.types.symbols.Symbol;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type of a generated method, apart from the two parameters that {@linkplain UnitWriter all have}.
 *
 * @param result null for none
 */
record Signature(@Nullable Scalar result, List<Scalar> parameters) {
    static final ClassDesc STACK = ClassDesc.of(LLVMStack.class.getName());

    /** That of the methods which the interpreter calls. */
    static final MethodType BOXED = MethodType.methodType(Object.class, LLVMStack.class, long.class, Object[].class);

    /** The JVM allows 255 slots. */
    private static final int MOST_PARAMETERS = 120;

    static Signature of(Type result, List<? extends Symbol> arguments) {
        if (arguments.size() > MOST_PARAMETERS) {
            throw new Declined(arguments.size() + " arguments");
        }
        List<Scalar> parameters = new ArrayList<>();
        arguments.forEach(argument -> parameters.add(Scalar.of(argument.getType())));
        return new Signature(result instanceof VoidType ? null : Scalar.passed(result), parameters);
    }

    MethodTypeDesc descriptor() {
        List<ClassDesc> all = new ArrayList<>(List.of(STACK, CD_long));
        parameters.forEach(parameter -> all.add(parameter.descriptor()));
        return MethodTypeDesc.of(result == null ? CD_void : result.descriptor(), all);
    }

    MethodType methodType() {
        return MethodType.fromMethodDescriptorString(descriptor().descriptorString(), Signature.class.getClassLoader());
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
            Scalar bits = result == Scalar.F32 ? Scalar.I32 : result == Scalar.F64 ? Scalar.I64 : result;
            bits.fromLong(code);
            Expressions.reinterpret(code, bits, result);
        }
        giveBack(code);
    }
}
