package org.accrun.compiler.analysis;

import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A constant plus a multiple of each of some unknowns. Its arithmetic throws {@link ArithmeticException} on overflow. */
record Linear(long constant, NavigableMap<Unknown, Long> terms) {
    static Linear of(long constant) {
        return new Linear(constant, Collections.emptyNavigableMap());
    }

    static Linear of(Unknown unknown) {
        return new Linear(0, new TreeMap<>(Map.of(unknown, 1L)));
    }

    boolean isConstant() {
        return terms.isEmpty();
    }

    long coefficient(Unknown unknown) {
        return terms.getOrDefault(unknown, 0L);
    }

    /** The greatest common divisor of the coefficients; 0 for a constant. */
    long divisor() {
        return terms.values().stream().mapToLong(Math::abs).reduce(0, IntegerSystem::gcd);
    }

    Linear plus(long value) {
        return new Linear(Math.addExact(constant, value), terms);
    }

    Linear plus(Linear other) {
        return plus(other, 1);
    }

    Linear minus(Linear other) {
        return plus(other, -1);
    }

    Linear times(long factor) {
        return of(0).plus(this, factor);
    }

    /** This plus {@code factor} times {@code other}. */
    Linear plus(Linear other, long factor) {
        NavigableMap<Unknown, Long> sum = new TreeMap<>(terms);
        other.terms.forEach((unknown, coefficient) -> {
            long total = Math.addExact(coefficient(unknown), Math.multiplyExact(coefficient, factor));
            sum.compute(unknown, (_, _) -> total == 0 ? null : total);
        });
        return new Linear(Math.addExact(constant, Math.multiplyExact(other.constant, factor)), sum);
    }
}
