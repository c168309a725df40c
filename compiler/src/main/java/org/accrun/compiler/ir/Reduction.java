package org.accrun.compiler.ir;

import java.util.List;

/** One variable of a reduction clause. */
public sealed interface Reduction {
    /** The variable as the user named it. */
    String name();

    Operator operator();

    /** The operators of the specification. A sum or maximum of booleans is LOGICAL_OR, a product or minimum LOGICAL_AND. */
    enum Operator {
        ADD,
        MUL,
        /** A product of complex numbers, each a real part followed by an imaginary one. */
        COMPLEX_MUL,
        SMIN,
        SMAX,
        UMIN,
        UMAX,
        FMIN,
        FMAX,
        AND,
        OR,
        XOR,
        LOGICAL_AND,
        LOGICAL_OR
    }

    /**
     * {@code count} (an I64) elements at {@code address}, both evaluated before the loop. A complex number counts as two.
     * A stored program has only this form, for scalars too.
     */
    record InMemory(String name, Operator operator, Type element, Expr address, Expr count) implements Reduction {}

    /** A reduction whose storage has become variables: one, or the two parts of a COMPLEX_MUL. */
    record InVariables(String name, Operator operator, List<Var> parts) implements Reduction {}
}
