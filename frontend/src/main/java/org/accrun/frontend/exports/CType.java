package org.accrun.frontend.exports;

import java.util.Locale;

/**
 * The type of a parameter or a result, as far as a caller in another language needs it.
 *
 * @param kind the value's own, or for a pointer that of the elements it points to
 * @param constant it points to {@code const}
 * @param spelling as the source has it, with a parameter's name
 */
public record CType(Kind kind, boolean pointer, boolean constant, String spelling) {
    /** How a value is held. */
    public enum Kind {
        /** Behind a pointer, also a type that is not known. */
        VOID(0),
        BOOL(1),
        I8(1),
        U8(1),
        I16(2),
        U16(2),
        I32(4),
        U32(4),
        I64(8),
        U64(8),
        F32(4),
        F64(8),
        /** A struct, a function, a pointer behind a pointer, or a number that is none of the above. */
        OTHER(0);

        private final int bytes;

        Kind(int bytes) {
            this.bytes = bytes;
        }

        /** 0 when it is not known. */
        public int bytes() {
            return bytes;
        }

        public boolean isUnsigned() {
            return this == U8 || this == U16 || this == U32 || this == U64;
        }
    }

    static CType parse(String text) {
        String[] words = text.split(" ", 2);
        int star = words[0].indexOf('*');
        return new CType(
                Kind.valueOf(words[0].substring(star + 1).toUpperCase(Locale.ROOT)), star >= 0, star > 0, words[1]);
    }

    /** Such as {@code const*f64 const double *x}. */
    String format() {
        return (constant ? "const" : "") + (pointer ? "*" : "") + kind.name().toLowerCase(Locale.ROOT) + " " + spelling;
    }

    @Override
    public String toString() {
        return spelling;
    }
}
