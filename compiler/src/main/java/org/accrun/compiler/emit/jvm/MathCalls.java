package org.accrun.compiler.emit.jvm;

import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import org.accrun.compiler.interpret.Libm;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;

/** Mathematical functions as calls of {@link Math} and {@link Libm}, with the results of {@link Arithmetic#apply}. */
final class MathCalls {
    static final ClassDesc MATH = JvmTypes.describe(Math.class);
    static final ClassDesc LIBM = JvmTypes.describe(Libm.class);

    private MathCalls() {}

    static void emit(ValueEmitter values, Expr.Apply apply) {
        switch (apply.function()) {
            case FNEG -> {
                values.push(apply.operands().getFirst());
                if (apply.type() == Type.F32) {
                    values.code().fneg();
                } else {
                    values.code().dneg();
                }
            }
            case FABS -> values.invoke(MATH, "abs", apply.type(), apply.operands());
            case COPYSIGN -> values.invoke(MATH, "copySign", apply.type(), apply.operands());
            case FMA -> values.invoke(MATH, "fma", apply.type(), apply.operands());
            case POPULATION_COUNT -> count(values, "bitCount", apply);
            case LEADING_ZEROS -> count(values, "numberOfLeadingZeros", apply);
            default -> inDoubles(values, apply);
        }
    }

    private static void count(ValueEmitter values, String name, Expr.Apply apply) {
        values.invoke(JvmTypes.box(apply.type()), name, Type.I32, apply.operands());
        values.code().conversion(TypeKind.INT, JvmTypes.kind(apply.type()));
    }

    private static void inDoubles(ValueEmitter values, Expr.Apply apply) {
        MathFunction function = apply.function();
        apply.operands().forEach(operand -> values.push(new Expr.Convert(ConvertOp.FLOAT_RESIZE, Type.F64, operand)));
        MethodTypeDesc type = MethodTypeDesc.of(
                ConstantDescs.CD_double, Collections.nCopies(function.arity(), ConstantDescs.CD_double));
        switch (function.source()) {
            case JAVA -> values.code().invokestatic(MATH, function.word(), type);
            case OWN -> values.code().invokestatic(LIBM, function.word(), type);
            case C, OPERATOR ->
                values.code()
                        .invokedynamic(DynamicCallSiteDesc.of(
                                ConstantDescs.ofCallsiteBootstrap(LIBM, "link", ConstantDescs.CD_CallSite),
                                function.name(),
                                type));
        }
        values.code().conversion(TypeKind.DOUBLE, JvmTypes.kind(apply.type()));
    }
}
