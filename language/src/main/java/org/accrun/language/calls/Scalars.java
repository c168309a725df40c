package org.accrun.language.calls;

import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import org.accrun.frontend.exports.CType.Kind;

/** Converts numbers and truth values between any language and host code, which holds each in the box of its width. */
final class Scalars {
    private static final InteropLibrary INTEROP = InteropLibrary.getUncached();

    private Scalars() {}

    static Object toHost(Kind kind, Object value) throws Refusal {
        try {
            return switch (kind) {
                case BOOL -> value instanceof Boolean ? value : INTEROP.asBoolean(value);
                case I8, U8 -> (byte) integer(kind, value);
                case I16, U16 -> (short) integer(kind, value);
                case I32, U32 -> (int) integer(kind, value);
                case I64, U64 -> integer(kind, value);
                case F32 -> value instanceof Float ? value : (Object) (float) real(value);
                case F64 -> real(value);
                case VOID, OTHER -> throw new IllegalArgumentException(kind.name());
            };
        } catch (UnsupportedMessageException _) {
            throw new Refusal(
                    kind == Kind.BOOL
                            ? "it takes a boolean"
                            : INTEROP.isNumber(value) ? "it cannot hold " + value : "it takes a number");
        }
    }

    /** An unsigned type takes its own values, and the bits of Java's signed type of the same width. */
    private static long integer(Kind kind, Object value) throws UnsupportedMessageException {
        long number =
                switch (value) {
                    case Integer exact -> exact;
                    case Long exact -> exact;
                    case Character exact -> exact;
                    default -> INTEROP.asLong(value);
                };
        int spare = Long.SIZE - Byte.SIZE * kind.bytes();
        if (number << spare >> spare != number && !(kind.isUnsigned() && number << spare >>> spare == number)) {
            throw UnsupportedMessageException.create();
        }
        return number;
    }

    private static double real(Object value) throws UnsupportedMessageException {
        return value instanceof Double exact ? exact : INTEROP.asDouble(value);
    }

    /** An unsigned result comes in a type that holds its value, but for 64 bits. */
    static Object fromHost(Kind kind, Object value) {
        return switch (kind) {
            case U8 -> Byte.toUnsignedInt((Byte) value);
            case U16 -> Short.toUnsignedInt((Short) value);
            case U32 -> Integer.toUnsignedLong((Integer) value);
            default -> value;
        };
    }
}
