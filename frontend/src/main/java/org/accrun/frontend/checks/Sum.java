package org.accrun.frontend.checks;

import java.util.LinkedHashMap;
import java.util.Map;
import org.accrun.frontend.llvm.Value;

/** A number of 64 bits that a check computes: a constant, plus multiples of some terms. */
record Sum(long constant, Map<Sum.Term, Long> terms) {
    /** What a sum cannot take apart. */
    sealed interface Term {}

    /** A value of the function. If it is narrower, {@code signed} tells how it is widened. */
    record Leaf(Value value, boolean signed) implements Term {}

    record Product(Sum left, Sum right) implements Term {}

    /** How many steps it takes to cover a distance, or 0 if that is negative. */
    record Steps(Sum distance, long step) implements Term {}

    static final Sum ZERO = of(0);

    static Sum of(long constant) {
        return new Sum(constant, Map.of());
    }

    static Sum of(Term term) {
        return new Sum(0, Map.of(term, 1L));
    }

    boolean isConstant() {
        return terms.isEmpty();
    }

    Sum plus(Sum other) {
        Map<Term, Long> both = new LinkedHashMap<>(terms);
        other.terms.forEach((term, factor) -> both.merge(term, factor, (a, b) -> a + b == 0 ? null : a + b));
        return new Sum(constant + other.constant, both);
    }

    Sum plus(long number) {
        return new Sum(constant + number, terms);
    }

    Sum times(long number) {
        Map<Term, Long> scaled = new LinkedHashMap<>(terms);
        scaled.replaceAll((_, factor) -> factor * number);
        scaled.values().removeIf(factor -> factor == 0);
        return new Sum(constant * number, scaled);
    }

    Sum times(Sum other) {
        return isConstant()
                ? other.times(constant)
                : other.isConstant() ? times(other.constant) : of(new Product(this, other));
    }

    /** Without its constant. */
    Sum variablePart() {
        return new Sum(0, terms);
    }

    /** Whether a value has a part in it. */
    boolean mentions(Value value) {
        return terms.keySet().stream().anyMatch(term -> switch (term) {
            case Leaf leaf -> leaf.value().equals(value);
            case Product(Sum left, Sum right) -> left.mentions(value) || right.mentions(value);
            case Steps steps -> steps.distance().mentions(value);
        });
    }
}
