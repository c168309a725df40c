package org.accrun.compiler.analysis;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Bounds a form by one of the coordinates of a {@link Drift} alone. Of several such, it takes the tightest for the sample. */
final class UpperBound {
    private static final int MOST_TRIES = 256;

    private final Drift drift;
    private final List<Linear> guards;
    private int tries;

    private UpperBound(Drift drift, List<Linear> guards) {
        this.drift = drift;
        this.guards = guards;
    }

    /** {@code guards} are not negative where the form is computed. It may overflow. */
    static Linear of(Linear form, Drift drift, List<Linear> guards) {
        return new UpperBound(drift, guards).eliminate(form);
    }

    /** Adding what is not negative, in the multiple that cancels the innermost unknown, only makes the form greater. */
    private Linear eliminate(Linear form) {
        if (drift.isInvariant(form)) {
            return form;
        }
        Unknown last = form.terms().lastKey();
        long coefficient = form.coefficient(last);
        Linear ofRange = coefficient > 0
                ? Linear.of((long) last.range().high()).minus(Linear.of(last))
                : Linear.of(last).plus(-(long) last.range().low());
        Linear best = null;
        for (Linear fact : Stream.of(last.facts(), guards, List.of(ofRange))
                .flatMap(List::stream)
                .toList()) {
            if (fact.coefficient(last) == -Long.signum(coefficient)
                    && fact.terms().lastKey().equals(last)
                    && (++tries < MOST_TRIES || (best == null && fact.equals(ofRange)))) {
                Linear bound = tryToEliminate(form, fact, Math.absExact(coefficient));
                best = best == null || (bound != null && bound.constant() < best.constant()) ? bound : best;
            }
        }
        if (best == null) {
            throw new ArithmeticException("no bound fits a long");
        }
        return best;
    }

    private @Nullable Linear tryToEliminate(Linear form, Linear fact, long times) {
        try {
            return eliminate(form.plus(fact, times));
        } catch (ArithmeticException overflow) {
            return null;
        }
    }
}
