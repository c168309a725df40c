package org.accrun.compiler.ir.verify;

import java.util.Arrays;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Which types each node of the IR takes. Every rule looks at one node and the types of its direct operands. */
final class TypeRules {
    private TypeRules() {}

    static boolean holdFor(Expr expr) {
        return switch (expr) {
            case Var _, Expr.Const _, Expr.Symbol _, Expr.Query _ -> true;
            case Expr.Binary e ->
                all(e.type(), e.left(), e.right()) && serves(e.op(), e.type()) && (!e.noSignedWrap() || mayWrap(e));
            case Expr.Compare e ->
                all(e.left().type(), e.right()) && serves(e.op(), e.left().type());
            case Expr.Convert e -> converts(e.op(), e.value().type(), e.type());
            case Expr.Select e -> all(Type.BOOL, e.condition()) && all(e.type(), e.ifFalse());
            case Expr.Offset e -> e.type().isPointer() && all(Type.I64, e.bytes());
            case Expr.Load e -> accesses(e.address(), e.type());
            case Expr.Apply e ->
                e.operands().size() == e.function().arity()
                        && all(e.type(), e.operands().toArray(Expr[]::new))
                        && serves(e.function(), e.type());
        };
    }

    static boolean holdFor(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Assign s -> all(s.target().type(), s.value());
            case Stmt.Store s -> accesses(s.address(), s.value().type());
            case Stmt.Atomic s ->
                accesses(s.address(), s.operand().type())
                        && all(s.previous().type(), s.operand())
                        && serves(s.op(), s.operand().type());
            case Stmt.CompareExchange s ->
                s.address().type().isPointer()
                        && isNumber(s.previous().type())
                        && all(s.previous().type(), s.expected(), s.replacement());
            case Stmt.Allocate s -> all(Type.PTR, s.target()) && all(Type.I64, s.bytes());
            case Stmt.If s -> all(Type.BOOL, s.condition());
            case Stmt.For s -> isWide(s.index().type()) && all(s.index().type(), s.from(), s.to(), s.step());
            case Stmt.Call s -> all(Type.PTR, s.callee());
            case Stmt.Shuffle s -> all(s.target().type(), s.value()) && s.distance() > 0;
            default -> true;
        };
    }

    static boolean holdFor(Reduction reduction) {
        return switch (reduction) {
            case Reduction.InMemory r -> accesses(r.address(), r.element()) && all(Type.I64, r.count());
            case Reduction.InVariables r ->
                r.parts().size() == (r.operator() == Reduction.Operator.COMPLEX_MUL ? 2 : 1);
        };
    }

    private static boolean serves(BinaryOp op, Type type) {
        return switch (op) {
            case ADD, SUB, MUL -> isNumber(type) || type.isFloat();
            case AND, OR, XOR -> type.isInteger();
            case FDIV, FMIN, FMAX -> type.isFloat();
            case SDIV, UDIV, SREM, UREM, SHL, LSHR, ASHR, SMIN, SMAX, UMIN, UMAX -> isNumber(type);
        };
    }

    private static boolean mayWrap(Expr.Binary binary) {
        return switch (binary.op()) {
            case ADD, SUB, MUL, SHL -> binary.type().isInteger();
            default -> false;
        };
    }

    private static boolean serves(CompareOp op, Type type) {
        return switch (op) {
            case EQ, NE -> true;
            case FLT, FLE, FGT, FGE -> type.isFloat();
            case SLT, SLE, SGT, SGE, ULT, ULE, UGT, UGE -> isNumber(type) || type.isPointer();
        };
    }

    private static boolean serves(MathFunction function, Type type) {
        return function.isOnIntegers() ? isWide(type) : type.isFloat();
    }

    private static boolean serves(AtomicOp op, Type type) {
        return switch (op) {
            case READ, EXCHANGE -> type != Type.F80;
            case ADD -> isNumber(type) || type == Type.F32 || type == Type.F64;
            case AND, OR, XOR, SMIN, SMAX, UMIN, UMAX -> isNumber(type);
        };
    }

    private static boolean converts(ConvertOp op, Type from, Type to) {
        return switch (op) {
            case TRUNCATE -> from.isInteger() && to.isInteger() && to.bits() < from.bits();
            case SIGN_EXTEND, ZERO_EXTEND -> from.isInteger() && to.isInteger() && to.bits() > from.bits();
            case FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED -> from.isFloat() && to.isInteger();
            case SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT -> from.isInteger() && to.isFloat();
            case FLOAT_RESIZE -> from.isFloat() && to.isFloat() && from != to;
            case REINTERPRET ->
                (from.bits() == to.bits())
                        && (from.isInteger() != to.isInteger())
                        && isStorable(from)
                        && isStorable(to);
        };
    }

    private static boolean accesses(Expr address, Type type) {
        return address.type().isPointer() && isStorable(type);
    }

    private static boolean isStorable(Type type) {
        return type != Type.BOOL && type != Type.PRIVATE_PTR && type != Type.GROUP_PTR;
    }

    private static boolean isNumber(Type type) {
        return type.isInteger() && type != Type.BOOL;
    }

    private static boolean isWide(Type type) {
        return type == Type.I32 || type == Type.I64;
    }

    private static boolean all(Type type, Expr... values) {
        return Arrays.stream(values).allMatch(value -> value.type() == type);
    }
}
