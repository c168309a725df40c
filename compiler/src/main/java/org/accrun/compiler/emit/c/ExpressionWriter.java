package org.accrun.compiler.emit.c;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Writes the expressions of one function. An integer is held in the signed C type of its width. */
final class ExpressionWriter {
    private final Preamble preamble;
    private final Dialect dialect;
    private final Identifiers<Var> names = new Identifiers<>("_v");

    ExpressionWriter(Preamble preamble) {
        this.preamble = preamble;
        this.dialect = preamble.dialect();
    }

    String declaration(Var variable) {
        return preamble.type(variable.type()) + " " + text(variable);
    }

    String text(Expr expr) {
        // Naming the type is how the preamble learns that doubles occur.
        String type = preamble.type(expr.type());
        return switch (expr) {
            case Var e -> names.of(e, e.name());
            case Expr.Const e -> constant(e);
            case Expr.Binary e -> binary(e);
            case Expr.Compare e -> compare(e);
            case Expr.Convert e -> convert(e);
            case Expr.Select e -> operand(e.condition()) + " ? " + operand(e.ifTrue()) + " : " + operand(e.ifFalse());
            case Expr.Offset e -> operand(e.pointer()) + " + " + operand(e.bytes());
            case Expr.Load e when e.access().packed() -> fromBits(e.type(), bytewise(e.address()));
            case Expr.Load e -> fromBits(e.type(), place(stored(e.type()), e.address()));
            case Expr.Apply e -> dialect.mathFunction(e.function(), e.type()) + arguments(e.operands());
            case Expr.Query e -> "(" + type + ")" + dialect.query(e.question());
            case Expr.Symbol e -> throw new IllegalArgumentException("a kernel takes the address of " + e.name());
        };
    }

    /** The text, in parentheses unless it binds as tightly as a cast. */
    String operand(Expr expr) {
        boolean tight =
                switch (expr) {
                    case Expr.Binary _, Expr.Compare _, Expr.Select _, Expr.Offset _ -> false;
                    default -> true;
                };
        return tight ? text(expr) : "(" + text(expr) + ")";
    }

    String arguments(List<Expr> arguments) {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        arguments.forEach(argument -> text.add(text(argument)));
        return text.toString();
    }

    /** The memory at {@code address}, as an lvalue of a C type. */
    String place(String type, Expr address) {
        return "*(" + dialect.pointerTo(type, address.type()) + ")" + operand(address);
    }

    private String bytewise(Expr address) {
        String bytes = "((" + dialect.pointerTo("u8", address.type()) + ")" + operand(address) + ")";
        return IntStream.range(0, Long.BYTES)
                .mapToObj(at -> "(u64)" + bytes + "[" + at + "] << " + Byte.SIZE * at)
                .collect(Collectors.joining(" | ", "(", ")"));
    }

    String store(Expr address, Expr value) {
        boolean pointer = value.type().isPointer();
        return place(stored(value.type()), address) + " = " + (pointer ? cast("i64", value) : text(value));
    }

    /** Pointers lie in memory as integers. */
    private String stored(Type type) {
        return preamble.type(type.isPointer() ? Type.I64 : type);
    }

    private String fromBits(Type type, String loaded) {
        return type.isPointer() ? dialect.reinterpret(Type.I64, type, loaded) : loaded;
    }

    private String constant(Expr.Const e) {
        long bits = e.bits();
        return switch (e.type()) {
            case BOOL -> bits == 0 ? "false" : "true";
            case I8, I16, I32 -> bits == Integer.MIN_VALUE ? "(-2147483647 - 1)" : signed(Long.toString(bits));
            case I64 ->
                bits == Long.MIN_VALUE
                        ? "(-9223372036854775807" + dialect.longSuffix() + " - 1)"
                        : signed(bits + dialect.longSuffix());
            case F32 -> floating(e, Float.intBitsToFloat((int) bits), Float.MIN_NORMAL, "f");
            case F64, F80 -> floating(e, Double.longBitsToDouble(bits), Double.MIN_NORMAL, "");
            case PTR, PRIVATE_PTR, GROUP_PTR -> cast(dialect.type(e.type()), new Expr.Const(Type.I64, bits));
        };
    }

    /** A float is written with the digits of its double, so a compiler that rounds twice still gets it exactly. */
    private String floating(Expr.Const e, double value, double smallestNormal, String suffix) {
        if (value == 0 || (Double.isFinite(value) && Math.abs(value) >= smallestNormal)) {
            return signed(value + suffix);
        }
        Type integer = Type.integer(e.type().bytes());
        return dialect.reinterpret(integer, e.type(), text(new Expr.Const(integer, e.bits())));
    }

    private static String signed(String number) {
        return number.startsWith("-") ? "(" + number + ")" : number;
    }

    private String binary(Expr.Binary e) {
        return switch (e.op()) {
            case ADD -> arithmetic(e, " + ");
            case SUB -> arithmetic(e, " - ");
            case MUL -> arithmetic(e, " * ");
            case FDIV ->
                ReciprocalRoot.operand(e, dialect) instanceof Expr x
                        ? ReciprocalRoot.define(preamble) + arguments(List.of(x))
                        : infix(e, " / ");
            case SDIV -> division(e, " / ", false);
            case UDIV -> division(e, " / ", true);
            case SREM -> division(e, " % ", false);
            case UREM -> division(e, " % ", true);
            case AND -> infix(e, " & ");
            case OR -> infix(e, " | ");
            case XOR -> infix(e, " ^ ");
            case SHL -> shiftLeft(e);
            case LSHR -> narrowed(e.type(), unsigned(e.left()) + " >> " + shiftCount(e));
            case ASHR -> operand(e.left()) + " >> " + shiftCount(e);
            case SMIN -> extreme(e, "min", false);
            case SMAX -> extreme(e, "max", false);
            case UMIN -> extreme(e, "min", true);
            case UMAX -> extreme(e, "max", true);
            case FMIN, FMAX -> dialect.libm(e.op().name(), e.type()) + arguments(List.of(e.left(), e.right()));
        };
    }

    private String infix(Expr.Binary e, String operator) {
        return operand(e.left()) + operator + operand(e.right());
    }

    private String arithmetic(Expr.Binary e, String operator) {
        if (e.type().isFloat()) {
            return infix(e, operator);
        }
        if (e.type().bytes() < 4) {
            // C computes in int, which two narrow operands cannot overflow.
            return narrowed(e.type(), infix(e, operator));
        }
        return e.noSignedWrap()
                ? infix(e, operator)
                : narrowed(e.type(), unsigned(e.left()) + operator + unsigned(e.right()));
    }

    private String shiftLeft(Expr.Binary e) {
        if (e.noSignedWrap()
                && e.right() instanceof Expr.Const(Type type, long count)
                && count >= 0
                && count < type.bits() - 1) {
            // C shifts no negative number left, but a product keeps the promise that it does not overflow.
            return text(new Expr.Binary(BinaryOp.MUL, e.left(), new Expr.Const(type, 1L << count), true));
        }
        return narrowed(e.type(), unsigned(e.left()) + " << " + shiftCount(e));
    }

    private String shiftCount(Expr.Binary e) {
        int mask = e.type().bits() - 1;
        return e.right() instanceof Expr.Const count
                ? Long.toString(count.bits() & mask)
                : "(" + operand(e.right()) + " & " + mask + ")";
    }

    /** A CPU traps on a divisor of 0, and on -1 under the smallest number. The IR does neither. */
    private String division(Expr.Binary e, String operator, boolean unsigned) {
        String left = unsigned ? unsigned(e.left()) : operand(e.left());
        String right = unsigned ? unsigned(e.right()) : operand(e.right());
        if (e.right() instanceof Expr.Const divisor && divisor.bits() > 0) {
            return narrowed(e.type(), left + operator + right);
        }
        String type = promoted(e.type(), unsigned);
        boolean quotient = operator.contains("/");
        String special = quotient && !unsigned ? "(" + type + ")-(" + promoted(e.type(), true) + ")a" : "0";
        String function = preamble.function(
                type,
                (quotient ? "quotient_" : "remainder_") + type,
                type + " a, " + type + " b",
                "return b == 0" + (unsigned ? "" : " || b == -1") + " ? " + special + " : a" + operator + "b;");
        return "(" + dialect.type(e.type()) + ")" + function + "(" + left + ", " + right + ")";
    }

    private String extreme(Expr.Binary e, String function, boolean unsigned) {
        String left = unsigned ? unsigned(e.left()) : operand(e.left());
        String right = unsigned ? unsigned(e.right()) : operand(e.right());
        String promote = e.type().bytes() < 4 ? "(i32)" : "";
        return "(" + dialect.type(e.type()) + ")" + function + "(" + promote + left + ", " + promote + right + ")";
    }

    private String compare(Expr.Compare e) {
        String operator =
                switch (e.op()) {
                    case EQ -> " == ";
                    case NE -> " != ";
                    case SLT, ULT, FLT -> " < ";
                    case SLE, ULE, FLE -> " <= ";
                    case SGT, UGT, FGT -> " > ";
                    case SGE, UGE, FGE -> " >= ";
                };
        return switch (e.op()) {
            case ULT, ULE, UGT, UGE -> unsigned(e.left()) + operator + unsigned(e.right());
            default -> signedValue(e.left()) + operator + signedValue(e.right());
        };
    }

    private String convert(Expr.Convert e) {
        Expr value = e.value();
        String source =
                switch (e.op()) {
                    case TRUNCATE, FLOAT_RESIZE -> operand(value);
                    case SIGN_EXTEND, SIGNED_TO_FLOAT ->
                        value.type() == Type.BOOL ? "-" + cast("i32", value) : operand(value);
                    case ZERO_EXTEND, UNSIGNED_TO_FLOAT -> unsigned(value);
                    case FLOAT_TO_SIGNED -> cast(promoted(e.type(), false), value);
                    case FLOAT_TO_UNSIGNED -> cast(promoted(e.type(), true), value);
                    case REINTERPRET -> dialect.reinterpret(value.type(), e.type(), operand(value));
                };
        if (e.op() == ConvertOp.REINTERPRET) {
            return source;
        }
        return e.type() == Type.BOOL ? "(bool)(" + source + " & 1)" : "(" + dialect.type(e.type()) + ")" + source;
    }

    private String signedValue(Expr expr) {
        return expr.type().isPointer() ? cast("i64", expr) : operand(expr);
    }

    private String unsigned(Expr expr) {
        String value = cast("u" + expr.type().bytes() * 8, expr);
        return expr.type().bytes() < 4 ? "(u32)" + value : value;
    }

    private static String promoted(Type type, boolean unsigned) {
        return (unsigned ? "u" : "i") + Math.max(32, type.bits());
    }

    private String narrowed(Type type, String value) {
        return "(" + dialect.type(type) + ")(" + value + ")";
    }

    private String cast(String type, Expr expr) {
        return "(" + type + ")" + operand(expr);
    }
}
