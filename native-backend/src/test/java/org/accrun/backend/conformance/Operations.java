package org.accrun.backend.conformance;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Every operator on every type that it serves, applied to the operands {@link #a} and {@link #b}. */
public final class Operations {
    private static final List<Type> INTEGERS = List.of(Type.I8, Type.I16, Type.I32, Type.I64);
    private static final List<Type> FLOATS = List.of(Type.F32, Type.F64);
    private static final Set<BinaryOp> ARITHMETIC = EnumSet.of(BinaryOp.ADD, BinaryOp.SUB, BinaryOp.MUL);
    private static final Set<BinaryOp> FLOAT_ONLY = EnumSet.of(BinaryOp.FDIV, BinaryOp.FMIN, BinaryOp.FMAX);
    private static final Set<CompareOp> FLOAT_ORDER = EnumSet.range(CompareOp.FLT, CompareOp.FGE);

    /** Those whose result IEEE 754 fixes to the last bit. */
    static final Set<MathFunction> EXACT = EnumSet.of(
            MathFunction.FNEG,
            MathFunction.FABS,
            MathFunction.COPYSIGN,
            MathFunction.SQRT,
            MathFunction.FMA,
            MathFunction.FLOOR,
            MathFunction.CEIL,
            MathFunction.TRUNC,
            MathFunction.ROUND,
            MathFunction.RINT);

    private Operations() {}

    static Var a(Type type) {
        return new Var("a", 100 + OperatorTable.TYPES.indexOf(type), type);
    }

    static Var b(Type type) {
        return new Var("b", 200 + OperatorTable.TYPES.indexOf(type), type);
    }

    public static List<Expr> ofIntegers() {
        List<Expr> all = new ArrayList<>();
        for (Type type : INTEGERS) {
            for (BinaryOp op : EnumSet.complementOf(EnumSet.copyOf(FLOAT_ONLY))) {
                all.add(new Expr.Binary(op, a(type), b(type)));
                all.add(new Expr.Binary(op, a(type), new Expr.Const(type, 5)));
                if (op == BinaryOp.UDIV || op == BinaryOp.UREM) {
                    all.add(new Expr.Binary(op, a(type), new Expr.Const(type, 4)));
                }
                if (ARITHMETIC.contains(op) || op == BinaryOp.SHL) {
                    Expr small = new Expr.Binary(BinaryOp.ASHR, a(type), new Expr.Const(type, 4));
                    all.add(new Expr.Binary(op, small, new Expr.Const(type, 3), true));
                }
            }
            EnumSet.complementOf(EnumSet.copyOf(FLOAT_ORDER))
                    .forEach(op -> all.add(new Expr.Compare(op, a(type), b(type))));
            all.add(new Expr.Compare(CompareOp.SGT, new Expr.Binary(BinaryOp.ADD, a(type), b(type)), a(type)));
            all.add(new Expr.Binary(BinaryOp.SDIV, a(type), new Expr.Const(type, -1)));
            all.add(new Expr.Select(a(Type.BOOL), a(type), new Expr.Const(type, 1L << (type.bits() - 1))));
            addIntegerConversions(type, all);
        }
        for (BinaryOp op : List.of(BinaryOp.AND, BinaryOp.OR, BinaryOp.XOR)) {
            all.add(new Expr.Binary(op, a(Type.BOOL), b(Type.BOOL)));
        }
        all.add(new Expr.Compare(CompareOp.EQ, a(Type.BOOL), b(Type.BOOL)));
        for (Type type : List.of(Type.I32, Type.I64)) {
            all.add(new Expr.Apply(MathFunction.POPULATION_COUNT, List.of(a(type))));
            all.add(new Expr.Apply(MathFunction.LEADING_ZEROS, List.of(a(type))));
        }
        return all;
    }

    private static void addIntegerConversions(Type wide, List<Expr> all) {
        for (Type narrow : List.of(Type.BOOL, Type.I8, Type.I16, Type.I32)) {
            if (narrow.bits() < wide.bits()) {
                all.add(new Expr.Convert(ConvertOp.TRUNCATE, narrow, a(wide)));
                all.add(new Expr.Convert(ConvertOp.SIGN_EXTEND, wide, a(narrow)));
                all.add(new Expr.Convert(ConvertOp.ZERO_EXTEND, wide, a(narrow)));
            }
        }
    }

    public static List<Expr> ofFloats() {
        List<Expr> all = new ArrayList<>();
        for (Type type : FLOATS) {
            Stream.concat(ARITHMETIC.stream(), FLOAT_ONLY.stream())
                    .forEach(op -> all.add(new Expr.Binary(op, a(type), b(type))));
            Stream.concat(Stream.of(CompareOp.EQ, CompareOp.NE), FLOAT_ORDER.stream())
                    .forEach(op -> all.add(new Expr.Compare(op, a(type), b(type))));
            for (double value : new double[] {Double.NEGATIVE_INFINITY, -0.0, 0.1}) {
                Expr constant = new Expr.Const(type, Arithmetic.bitsOf(type, value));
                Stream.of(BinaryOp.SUB, BinaryOp.MUL, BinaryOp.FMAX)
                        .forEach(op -> all.add(new Expr.Binary(op, constant, a(type))));
            }
            EXACT.forEach(function -> all.add(apply(function, type)));
            for (long bits : OperatorTable.values(type)) {
                all.add(new Expr.Select(a(Type.BOOL), new Expr.Const(type, bits), a(type)));
            }
            addFloatConversions(type, all);
        }
        return all;
    }

    private static void addFloatConversions(Type type, List<Expr> all) {
        for (Type integer : INTEGERS) {
            all.add(new Expr.Convert(ConvertOp.SIGNED_TO_FLOAT, type, a(integer)));
            all.add(new Expr.Convert(ConvertOp.UNSIGNED_TO_FLOAT, type, a(integer)));
            all.add(new Expr.Convert(ConvertOp.FLOAT_TO_SIGNED, integer, a(type)));
            all.add(new Expr.Convert(ConvertOp.FLOAT_TO_UNSIGNED, integer, a(type)));
        }
        all.add(new Expr.Convert(ConvertOp.UNSIGNED_TO_FLOAT, type, a(Type.BOOL)));
        all.add(new Expr.Convert(ConvertOp.FLOAT_RESIZE, type == Type.F32 ? Type.F64 : Type.F32, a(type)));
        all.add(new Expr.Convert(ConvertOp.REINTERPRET, Type.integer(type.bytes()), a(type)));
        all.add(new Expr.Convert(ConvertOp.REINTERPRET, type, a(Type.integer(type.bytes()))));
    }

    public static List<Expr> ofLibm() {
        Set<MathFunction> functions = EnumSet.allOf(MathFunction.class);
        functions.removeIf(MathFunction::isOnIntegers);
        functions.removeAll(EXACT);
        return FLOATS.stream()
                .flatMap(type -> functions.stream().map(function -> apply(function, type)))
                .toList();
    }

    private static Expr apply(MathFunction function, Type type) {
        return new Expr.Apply(function, List.<Expr>of(a(type), b(type), a(type)).subList(0, function.arity()));
    }
}
