package org.accrun.runtime.launch;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Something that a launch of a region had to wait for. The next run does it again before the program gets there.
 *
 * @param form the number of the nest, among those that the region's plan has linked so far
 * @param numbers what the kind says
 */
public record Precedent(Kind kind, int form, List<Long> numbers) {
    /** What was done. */
    public enum Kind {
        /** The region was planned: for several gangs or not, and then whether each variable is shared. */
        PLAN,
        /** The step was linked that replaces the nest after the outcome of this name, and likewise for the next three. */
        HOST_LOOP,
        DISTRIBUTE,
        APART,
        ASSUMPTION_BROKEN,
        /** Its fusions with the nests after it were linked. */
        FUSE,
        /** It was analysed: for a range or not, and then the steering values of this launch and of the one before. */
        ANALYSE,
        /** It got a course: the analysis, whether rows overlap, whether it is turned, the steering values and the pointers. */
        CHOOSE
    }

    static Precedent of(Kind kind, int form, long[]... parts) {
        return new Precedent(
                kind,
                form,
                Arrays.stream(parts).flatMapToLong(Arrays::stream).boxed().toList());
    }

    public static Precedent parse(String line) {
        List<String> words = List.of(line.split(" ", -1));
        return new Precedent(
                Kind.valueOf(words.get(0)),
                Integer.parseInt(words.get(1)),
                words.stream().skip(2).map(Long::valueOf).toList());
    }

    long[] part(int from, int count) {
        return numbers.subList(from, from + count).stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    boolean flag(int index) {
        return numbers.get(index) != 0;
    }

    @Override
    public String toString() {
        return kind + " " + form + numbers.stream().map(number -> " " + number).collect(Collectors.joining());
    }
}
