package org.accrun.compiler.ir.text;

import java.util.List;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;
import org.jspecify.annotations.Nullable;

/** The operators that are written between their operands, with C's precedence. All others are written as calls. */
enum Infix {
    // A symbol comes before those that it starts with, so that the first match is the longest.
    LSHR(">>>", 6),
    ASHR(">>", 6),
    SHL_NO_WRAP("<<!", 6),
    SHL("<<", 6),
    LE("<=", 5),
    GE(">=", 5),
    LT("<", 5),
    GT(">", 5),
    EQ("==", 4),
    NE("!=", 4),
    ADD_NO_WRAP("+!", 7),
    ADD("+", 7),
    SUB_NO_WRAP("-!", 7),
    SUB("-", 7),
    MUL_NO_WRAP("*!", 8),
    MUL("*", 8),
    DIV("/", 8),
    REM("%", 8),
    AND("&", 3),
    XOR("^", 2),
    OR("|", 1);

    static final List<Infix> ALL = List.of(values());

    final String symbol;
    final int precedence;

    Infix(String symbol, int precedence) {
        this.symbol = symbol;
        this.precedence = precedence;
    }

    /** The type that a bare literal has on the right of this operator. */
    Type rightType(Type left) {
        return this == ADD && left.isPointer() ? Type.I64 : left;
    }

    Expr apply(Expr left, Expr right) {
        boolean real = left.type().isFloat();
        return switch (this) {
            case LSHR -> new Expr.Binary(BinaryOp.LSHR, left, right);
            case ASHR -> new Expr.Binary(BinaryOp.ASHR, left, right);
            case SHL, SHL_NO_WRAP -> new Expr.Binary(BinaryOp.SHL, left, right, this != SHL);
            case LE -> new Expr.Compare(real ? CompareOp.FLE : CompareOp.SLE, left, right);
            case GE -> new Expr.Compare(real ? CompareOp.FGE : CompareOp.SGE, left, right);
            case LT -> new Expr.Compare(real ? CompareOp.FLT : CompareOp.SLT, left, right);
            case GT -> new Expr.Compare(real ? CompareOp.FGT : CompareOp.SGT, left, right);
            case EQ -> new Expr.Compare(CompareOp.EQ, left, right);
            case NE -> new Expr.Compare(CompareOp.NE, left, right);
            case ADD ->
                left.type().isPointer() ? new Expr.Offset(left, right) : new Expr.Binary(BinaryOp.ADD, left, right);
            case ADD_NO_WRAP -> new Expr.Binary(BinaryOp.ADD, left, right, true);
            case SUB, SUB_NO_WRAP -> new Expr.Binary(BinaryOp.SUB, left, right, this != SUB);
            case MUL, MUL_NO_WRAP -> new Expr.Binary(BinaryOp.MUL, left, right, this != MUL);
            case DIV -> new Expr.Binary(real ? BinaryOp.FDIV : BinaryOp.SDIV, left, right);
            case REM -> new Expr.Binary(BinaryOp.SREM, left, right);
            case AND -> new Expr.Binary(BinaryOp.AND, left, right);
            case XOR -> new Expr.Binary(BinaryOp.XOR, left, right);
            case OR -> new Expr.Binary(BinaryOp.OR, left, right);
        };
    }

    /** The operator whose {@link #apply} gives {@code expr}, or null if there is none. */
    static @Nullable Infix of(Expr expr) {
        if (expr instanceof Expr.Binary binary) {
            return ofBinary(binary);
        }
        if (expr instanceof Expr.Compare compare) {
            return ofCompare(compare);
        }
        return expr instanceof Expr.Offset && expr.type().isPointer() ? ADD : null;
    }

    private static @Nullable Infix ofBinary(Expr.Binary binary) {
        Type type = binary.type();
        if (binary.noSignedWrap()) {
            return switch (binary.op()) {
                case ADD -> ADD_NO_WRAP;
                case SUB -> SUB_NO_WRAP;
                case MUL -> MUL_NO_WRAP;
                case SHL -> SHL_NO_WRAP;
                default -> null;
            };
        }
        return switch (binary.op()) {
            case ADD -> type.isPointer() ? null : ADD;
            case SUB -> SUB;
            case MUL -> MUL;
            case SDIV -> type.isFloat() ? null : DIV;
            case FDIV -> type.isFloat() ? DIV : null;
            case SREM -> REM;
            case AND -> AND;
            case OR -> OR;
            case XOR -> XOR;
            case SHL -> SHL;
            case LSHR -> LSHR;
            case ASHR -> ASHR;
            default -> null;
        };
    }

    private static @Nullable Infix ofCompare(Expr.Compare compare) {
        boolean real = compare.left().type().isFloat();
        return switch (compare.op()) {
            case EQ -> EQ;
            case NE -> NE;
            case SLT -> real ? null : LT;
            case SLE -> real ? null : LE;
            case SGT -> real ? null : GT;
            case SGE -> real ? null : GE;
            case FLT -> real ? LT : null;
            case FLE -> real ? LE : null;
            case FGT -> real ? GT : null;
            case FGE -> real ? GE : null;
            case ULT, ULE, UGT, UGE -> null;
        };
    }
}
