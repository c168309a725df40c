package org.accrun.language.sulong.hot;

import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import com.oracle.truffle.api.CallTarget;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.function.LongFunction;
import org.accrun.language.sulong.TrackedOperator;
import org.accrun.language.sulong.hot.Callees.Method;
import org.accrun.language.sulong.hot.GeneratedClasses.Recipe;
import org.accrun.runtime.EntryPoint;
import org.jspecify.annotations.Nullable;

/** The small methods that carry a call from compiled code to what it calls. */
final class Bridges {
    private static final ClassDesc CALL_TARGET = ClassDesc.of(CallTarget.class.getName());
    private static final ClassDesc BODY = ClassDesc.of(EntryPoint.Body.class.getName());
    private static final ClassDesc LONG_FUNCTION = ClassDesc.of(LongFunction.class.getName());
    private static final int ENTRY_POINT_PARAMETERS = 6;

    private Bridges() {}

    /** A caller cannot name the function's own method, because the function is compiled only when the call is reached. */
    static Recipe toFunction(Method function, Signature type, String place) {
        return new Recipe(type.descriptor(), place, null, (code, _) -> {
            type.forward(code, 0);
            function.invoke(code);
            type.giveBack(code);
        });
    }

    /** Gives null for arguments that do not fit, of which Sulong's node then complains. */
    static @Nullable Recipe toEntryPoint(EntryPoint entry, Signature type, String place) {
        int count = entry.signature().length() - 1;
        if (type.parameters().size() < count || type.parameters().stream().anyMatch(Scalar::isReal)) {
            return null;
        }
        return new Recipe(type.descriptor(), place, entry.body(), (code, owner) -> {
            // A tool's callback runs host code from within an entry point.
            publishStackPointer(code);
            GeneratedClasses.pushConstant(code, owner, BODY);
            for (int i = 0; i < ENTRY_POINT_PARAMETERS; i++) {
                if (i < count) {
                    Scalar.convert(code, type.push(code, i).kind(), TypeKind.LONG);
                } else {
                    code.lconst_0();
                }
            }
            code.invokeinterface(
                    BODY, "call", MethodTypeDesc.of(CD_long, Collections.nCopies(ENTRY_POINT_PARAMETERS, CD_long)));
            type.giveBackBits(code);
        });
    }

    /** Does what {@link TrackedOperator} does. */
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

    static Recipe toSulong(Signature type, CallTarget stub) {
        return toSulong(type, type.descriptor(), stub);
    }

    /** A parameter of {@code descriptor} beyond those of {@code type} is an object. */
    static Recipe toSulong(Signature type, MethodTypeDesc descriptor, CallTarget stub) {
        return new Recipe(descriptor, "", stub, (code, owner) -> {
            int count = descriptor.parameterCount() - 2;
            publishStackPointer(code);
            GeneratedClasses.pushConstant(code, owner, CALL_TARGET);
            code.loadConstant(1 + count).anewarray(CD_Object);
            code.dup().iconst_0().aload(UnitWriter.STACK).aastore();
            for (int i = 0; i < count; i++) {
                code.dup().loadConstant(1 + i);
                if (i < type.parameters().size()) {
                    type.push(code, i).box(code);
                } else {
                    code.aload(code.parameterSlot(2 + i));
                }
                code.aastore();
            }
            code.invokeinterface(CALL_TARGET, "call", MethodTypeDesc.of(CD_Object, CD_Object.arrayType()));
            if (type.result() != null) {
                type.result().unbox(code);
            }
            type.giveBack(code);
        });
    }

    private static void publishStackPointer(CodeBuilder code) {
        code.aload(UnitWriter.STACK).lload(UnitWriter.STACK_POINTER);
        code.invokevirtual(Signature.STACK, "setStackPointer", MethodTypeDesc.of(CD_void, CD_long));
    }
}
