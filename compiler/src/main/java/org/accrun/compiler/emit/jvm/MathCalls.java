package org.accrun.compiler.emit.jvm;

import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.accrun.compiler.interpret.Libm;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;

/** Mathematical functions as calls of {@link Math} and {@link Libm}, with the results of {@link Arithmetic#apply}. */
final class MathCalls {
    static final ClassDesc MATH = JvmTypes.describe(Math.class);
    static final ClassDesc LIBM = JvmTypes.describe(Libm.class);

    private MathCalls() {}

    static void emit(ValueEmitter values, Expr.Apply apply) {
        String name = apply.function().name().toLowerCase(Locale.ROOT);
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
            case FMA -> values.invoke(MATH, name, apply.type(), apply.operands());
            case POPULATION_COUNT -> count(values, "bitCount", apply);
            case LEADING_ZEROS -> count(values, "numberOfLeadingZeros", apply);
            case REMAINDER -> inDoubles(values, MATH, "IEEEremainder", apply);
            case FMOD, TRUNC, ROUND, POW, EXP2, LOG2, ASINH, ACOSH, ATANH, ERF, ERFC, TGAMMA, LGAMMA ->
                inDoubles(values, LIBM, name, apply);
            case SQRT,
                    CBRT,
                    FLOOR,
                    CEIL,
                    RINT,
                    EXP,
                    EXPM1,
                    LOG,
                    LOG10,
                    LOG1P,
                    HYPOT,
                    SIN,
                    COS,
                    TAN,
                    ASIN,
                    ACOS,
                    ATAN,
                    ATAN2,
                    SINH,
                    COSH,
                    TANH -> inDoubles(values, MATH, name, apply);
        }
    }

    private static void count(ValueEmitter values, String name, Expr.Apply apply) {
        values.invoke(JvmTypes.box(apply.type()), name, Type.I32, apply.operands());
        values.code().conversion(TypeKind.INT, JvmTypes.kind(apply.type()));
    }

    private static void inDoubles(ValueEmitter values, ClassDesc owner, String name, Expr.Apply apply) {
        List<Expr> widened = new ArrayList<>();
        apply.operands().forEach(operand -> widened.add(new Expr.Convert(ConvertOp.FLOAT_RESIZE, Type.F64, operand)));
        values.invoke(owner, name, Type.F64, widened);
        values.code().conversion(TypeKind.DOUBLE, JvmTypes.kind(apply.type()));
    }
}
