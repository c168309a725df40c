package org.accrun.tests.fuzz;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The choices of one case. Leaving a {@link #part} out changes no choice, so the rest of the case stays as it was: that is how
 * a failure shrinks.
 */
public final class Dice {
    private final Random random;
    private final Set<Integer> omitted;
    /** The one type of a tame case, or null in a wild one. */
    private final @Nullable CType onlyType;

    private int parts;
    private int names;

    public Dice(long seed, Set<Integer> omitted) {
        // Neighbouring seeds would otherwise start with the same choices.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.omitted = omitted;
        this.onlyType = random.nextInt(3) == 0
                ? List.of(CType.UINT, CType.FLOAT, CType.DOUBLE, CType.DOUBLE).get(random.nextInt(4))
                : null;
    }

    /** A chance that is much smaller in a tame case. Those look like numerical code, and so reach the passes that want it. */
    boolean wild(int percent) {
        return chance(onlyType == null ? percent : percent / 12);
    }

    CType type() {
        return onlyType == null || chance(4) ? pick(CType.ANY) : onlyType;
    }

    /** Both ends are included. */
    public int between(int low, int high) {
        return low + random.nextInt(high - low + 1);
    }

    public boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    public <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    public String pick(String... options) {
        return pick(List.of(options));
    }

    /** Text that shrinking may replace by {@code simpler}, which must keep the case valid. */
    String part(String text, String simpler) {
        return omitted.contains(parts++) ? simpler : text;
    }

    int parts() {
        return parts;
    }

    public String name(String prefix) {
        return prefix + names++;
    }
}
