package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Computes with x87 extended numbers as doubles, converting where they are loaded and stored. In memory, one is a
 * 64-bit significand with its leading bit spelt out, and then 16 bits of sign and exponent.
 */
final class LowerExtended {
    private static final int BIAS = 16383;
    private static final int DOUBLE_BIAS = 1023;
    private static final int FRACTION_BITS = 52;

    private LowerExtended() {}

    static Var narrowed(Var variable) {
        return variable.type() == Type.F80 ? new Var(variable.name(), variable.id(), Type.F64) : variable;
    }

    static Function run(Function function, Names names) {
        return new Function(
                function.name(),
                function.sourceName(),
                function.position(),
                function.parameters().stream().map(LowerExtended::narrowed).toList(),
                function.result() == Type.F80 ? Type.F64 : function.result(),
                run(function.body(), names));
    }

    static List<Stmt> run(List<Stmt> body, Names names) {
        List<Stmt> stored = Trees.rewrite(
                body,
                stmt -> stmt instanceof Stmt.Store s && s.value().type() == Type.F80 ? store(s, names) : List.of(stmt));
        return Stmts.rename(
                Trees.rewriteExpressions(stored, e -> switch (e) {
                    case Var v -> narrowed(v);
                    case Expr.Const c when c.type() == Type.F80 -> constant(Type.F64, c.bits());
                    case Expr.Load l when l.type() == Type.F80 -> loaded(l.address());
                    case Expr.Convert c -> conversion(c.op(), c.type() == Type.F80 ? Type.F64 : c.type(), c.value());
                    default -> e;
                }),
                LowerExtended::narrowed);
    }

    private static Expr conversion(ConvertOp op, Type type, Expr value) {
        return value.type() == type ? value : new Expr.Convert(op, type, value);
    }

    private static Expr loaded(Expr address) {
        Expr significand = load(Type.I64, address);
        Expr top = resize(load(Type.I16, new Expr.Offset(address, i64(8))), Type.I64);
        Expr exponent = binary(BinaryOp.AND, top, 0x7fff);
        // Two factors reach the whole range of doubles, and beyond it to zero and infinity.
        Expr scale = binary(BinaryOp.SMIN, binary(BinaryOp.SMAX, add(exponent, -BIAS - 63), -2000), 2000);
        Expr half = binary(BinaryOp.ASHR, scale, 1);
        Expr magnitude = binary(
                BinaryOp.MUL,
                binary(
                        BinaryOp.MUL,
                        new Expr.Convert(ConvertOp.UNSIGNED_TO_FLOAT, Type.F64, significand),
                        powerOfTwo(half)),
                powerOfTwo(sub(scale, half)));
        Expr notANumber = and(equal(exponent, 0x7fff), not(equal(binary(BinaryOp.SHL, significand, 1), 0)));
        Expr bits = new Expr.Select(
                notANumber, i64(Double.doubleToRawLongBits(Double.NaN)), reinterpret(magnitude, Type.I64));
        return reinterpret(binary(BinaryOp.OR, bits, binary(BinaryOp.AND, top, Long.MIN_VALUE)), Type.F64);
    }

    private static Expr powerOfTwo(Expr exponent) {
        return reinterpret(binary(BinaryOp.SHL, add(exponent, DOUBLE_BIAS), FRACTION_BITS), Type.F64);
    }

    private static List<Stmt> store(Stmt.Store store, Names names) {
        List<Stmt> out = new ArrayList<>();
        Var bits = names.define("", Words.pack(store.value()), out);
        Var exponent = names.define("", binary(BinaryOp.AND, binary(BinaryOp.LSHR, bits, FRACTION_BITS), 0x7ff), out);
        Var fraction = names.define(
                "",
                binary(BinaryOp.SHL, binary(BinaryOp.AND, bits, (1L << FRACTION_BITS) - 1), 63 - FRACTION_BITS),
                out);
        Var shift = names.define("", new Expr.Apply(MathFunction.LEADING_ZEROS, List.of(fraction)), out);
        Expr tiny = equal(exponent, 0);
        Expr significand = new Expr.Select(
                tiny,
                binary(BinaryOp.SHL, fraction, binary(BinaryOp.AND, shift, 63)),
                binary(BinaryOp.OR, fraction, Long.MIN_VALUE));
        Expr ofTiny = new Expr.Select(equal(fraction, 0), i64(0), sub(i64(BIAS - DOUBLE_BIAS + 1), shift));
        Expr biased = new Expr.Select(
                tiny, ofTiny, new Expr.Select(equal(exponent, 0x7ff), i64(0x7fff), add(exponent, BIAS - DOUBLE_BIAS)));
        Expr top = binary(BinaryOp.OR, biased, binary(BinaryOp.AND, binary(BinaryOp.LSHR, bits, 48), 0x8000));
        out.add(new Stmt.Store(store.address(), significand, store.access()));
        out.add(new Stmt.Store(new Expr.Offset(store.address(), i64(8)), resize(top, Type.I16), store.access()));
        return out;
    }
}
