package org.accrun.tests.fuzz;

/**
 * An expression that needs no parentheses around it.
 *
 * @param bound its magnitude is at most this
 */
record Value(String text, CType type, double bound) {
    static Value held(String text, CType type) {
        return new Value(text, type, type.limit);
    }

    /** The result of an operator, which in an unsigned type may have wrapped. */
    static Value computed(String text, CType type, double bound) {
        return new Value(text, type, type.wraps() ? type.limit : bound);
    }

    Value atMost(double limit) {
        if (bound <= limit) {
            return this;
        }
        long size = (long) limit;
        return new Value(
                type.isFloat()
                        ? "(%s)fmin(fmax(%s, -%d), %d)".formatted(type.text, text, size, size)
                        : "(" + text + " % " + size + ")",
                type.with(CType.INT),
                limit);
    }

    Value integer() {
        return type.isFloat() ? new Value("(int)" + text, CType.INT, bound) : this;
    }

    Value unsigned(CType width) {
        return held("(" + width.unsigned().text + ")" + integer().text, width.unsigned());
    }

    /** What may be assigned to a variable of the type. */
    Value fitting(CType target) {
        if (target.isFloat()) {
            return atMost(target.limit);
        }
        return target == CType.INT ? integer().atMost(target.limit) : integer();
    }

    Value cast(CType target) {
        return held("(" + target.text + ")" + fitting(target).text, target);
    }

    /** A subscript from 0 up to {@code size}. */
    String below(String size) {
        return "(int)(" + unsigned(CType.UINT).text + " % " + size + ")";
    }
}
