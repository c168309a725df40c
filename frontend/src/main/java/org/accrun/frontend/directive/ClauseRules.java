package org.accrun.frontend.directive;

import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Failure;

/** The specification's restrictions on how the clauses of one directive go together. */
final class ClauseRules {
    private static final Set<ClauseKind> MODES = Set.of(ClauseKind.SEQ, ClauseKind.INDEPENDENT, ClauseKind.AUTO);
    private static final Set<ClauseKind> LEVELS =
            Set.of(ClauseKind.SEQ, ClauseKind.GANG, ClauseKind.WORKER, ClauseKind.VECTOR);
    private static final Set<ClauseKind> ATOMIC_FORMS =
            Set.of(ClauseKind.READ, ClauseKind.WRITE, ClauseKind.UPDATE, ClauseKind.CAPTURE);
    private static final int GANG_DIMENSIONS = 3;

    private ClauseRules() {}

    static void check(Directive directive) {
        Map<List<String>, Map<ClauseKind, Clause>> groups = new HashMap<>();
        for (Clause clause : directive.clauses()) {
            if (!clause.deviceTypes().isEmpty() && !clause.kind().mayFollowDeviceType()) {
                throw error(clause, "cannot follow 'device_type'; move it before");
            }
            Map<ClauseKind, Clause> group =
                    groups.computeIfAbsent(clause.deviceTypes(), _ -> new EnumMap<>(ClauseKind.class));
            checkAgainst(group.values(), clause);
            group.put(clause.kind(), clause);
            checkArguments(clause);
        }
        Set<ClauseKind> needed = directive.kind().needsOneOf();
        if (!needed.isEmpty() && needed.stream().noneMatch(directive::has)) {
            throw Failure.program(
                    directive.position(),
                    "'" + directive.kind().spelling() + "' needs one of these clauses: "
                            + needed.stream().map(ClauseKind::spelling).collect(Collectors.joining(", ")));
        }
    }

    /** Whether two different clauses exclude each other. */
    static boolean conflict(ClauseKind a, ClauseKind b) {
        Set<ClauseKind> pair = EnumSet.of(a, b);
        return a != b
                && (MODES.containsAll(pair)
                        || ATOMIC_FORMS.containsAll(pair)
                        || (LEVELS.containsAll(pair) && pair.contains(ClauseKind.SEQ)));
    }

    private static void checkAgainst(Collection<Clause> earlier, Clause clause) {
        for (Clause other : earlier) {
            if (other.kind() == clause.kind() && !clause.kind().repeats()) {
                throw error(clause, "appears twice");
            }
            if (conflict(other.kind(), clause.kind())) {
                throw error(clause, "cannot be combined with '" + other.word().text() + "'");
            }
        }
    }

    private static void checkArguments(Clause clause) {
        switch (clause.kind()) {
            case DEFAULT -> {
                if (!List.of("none", "present").contains(clause.value().text())) {
                    throw error(clause, "takes 'none' or 'present'");
                }
            }
            case NUM_GANGS -> {
                if (clause.arguments().size() > GANG_DIMENSIONS) {
                    throw error(clause, "takes at most three sizes");
                }
            }
            case COLLAPSE -> {
                if (clause.value().literal().orElse(1) < 1
                        || clause.value().text().startsWith("-")) {
                    throw error(clause, "needs a positive number of loops");
                }
            }
            case GANG -> {
                for (Expression dimension : clause.labelled("dim")) {
                    int value = dimension.literal().orElse(1);
                    if (value < 1 || value > GANG_DIMENSIONS) {
                        throw error(clause, "needs a 'dim' of 1, 2 or 3");
                    }
                }
            }
            default -> {}
        }
    }

    private static Failure error(Clause clause, String complaint) {
        return Failure.program(clause.position(), "'" + clause.word().text() + "' " + complaint);
    }
}
