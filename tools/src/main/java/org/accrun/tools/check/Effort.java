package org.accrun.tools.check;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.NamedPlace;

/** Decides which launches are checked, and keeps count of what that costs. */
final class Effort {
    /** A shorter check is not worth a word. */
    private static final double TOLD_SECONDS = 10;

    private static final int FEW_LAUNCHES = 2;

    /** The checks of one region. */
    static final class Account {
        private final Position position;
        private final long allowed;
        private long launches;
        private double seconds;
        private double secondsOfFew;

        private Account(Position position, long allowed) {
            this.position = position;
            this.allowed = allowed;
        }

        void spent(double time) {
            seconds += time;
            secondsOfFew += launches <= FEW_LAUNCHES ? time : 0;
        }

        @Override
        public String toString() {
            return "launch " + launches + " of " + Figures.place(position);
        }
    }

    private final CheckedPart part;
    private final IntFunction<Position> positions;
    private final Map<Integer, Account> regions = new HashMap<>();

    /** {@code positions} gives that of a region, by its number. */
    Effort(CheckedPart part, IntFunction<Position> positions) {
        this.part = part;
        this.positions = positions;
    }

    /** Counts a launch that is to be checked, or gives nothing for one that is not. */
    Optional<Account> admit(int region) {
        Account account = regions.computeIfAbsent(region, _ -> {
            Position position = positions.apply(region);
            return new Account(position, part.launchesOf(position));
        });
        if (account.launches == account.allowed) {
            return Optional.empty();
        }
        account.launches++;
        return Optional.of(account);
    }

    /** What {@code --check-only} names in vain. */
    List<NamedPlace> missed() {
        return part.missedBy(
                regions.values().stream().map(account -> account.position).toList());
    }

    /** What a long check has cost, and how to make it shorter. */
    Optional<Diagnostic> bill() {
        List<Account> all = List.copyOf(regions.values());
        double seconds = all.stream().mapToDouble(account -> account.seconds).sum();
        if (seconds < TOLD_SECONDS) {
            return Optional.empty();
        }
        Account dearest = all.stream()
                .max(Comparator.comparingDouble(account -> account.seconds))
                .orElseThrow();
        double few = all.stream().mapToDouble(account -> account.secondsOfFew).sum();
        long launches = all.stream().mapToLong(account -> account.launches).sum();
        return Optional.of(Diagnostic.note(
                Position.UNKNOWN,
                "--check spent " + Figures.time(seconds) + " on " + launches + (launches == 1 ? " launch" : " launches")
                        + ", " + Figures.percent(dearest.seconds, seconds) + " of that at "
                        + Figures.place(dearest.position) + "; "
                        + (few < seconds / 2
                                ? "with --check-launches " + FEW_LAUNCHES + " it would spend " + Figures.time(few)
                                : "a smaller input shortens that")
                        + ", and --check-only limits it to some regions"));
    }
}
