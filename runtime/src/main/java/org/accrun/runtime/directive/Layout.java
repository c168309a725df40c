package org.accrun.runtime.directive;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The declared lower bounds and the strides of a Fortran array, the first subscript's first. They turn addresses into subscripts. */
public record Layout(List<Long> bounds, List<Long> strides) {
    /** That of a row's array, or null if it is C's. */
    public static @Nullable Layout of(Directive directive, Row row) {
        if (!row.has(Row.Modifier.DESCRIBED)) {
            return null;
        }
        List<Long> bounds = new ArrayList<>();
        List<Long> strides = new ArrayList<>();
        for (int d = row.dimensions() - 2; d >= 0; d--) {
            bounds.add(directive.bound(row, d));
            strides.add(directive.elementBytes(row, d));
        }
        return new Layout(bounds, strides);
    }

    /** Such as {@code (3,0)}, for the element that holds the byte at an offset from the first element. */
    public String element(long offset) {
        return join(subscripts(offset).stream().map(String::valueOf));
    }

    /** Such as {@code (1:4,0:2)}, for the section from one such byte to another. */
    public String section(long first, long last) {
        List<Long> from = subscripts(first);
        List<Long> to = subscripts(last);
        return join(IntStream.range(0, from.size())
                .mapToObj(d -> Math.min(from.get(d), to.get(d)) + ":" + Math.max(from.get(d), to.get(d))));
    }

    private String join(Stream<String> subscripts) {
        return bounds.isEmpty() ? "" : subscripts.collect(Collectors.joining(",", "(", ")"));
    }

    private List<Long> subscripts(long offset) {
        List<Long> subscripts = new ArrayList<>(bounds);
        long rest = offset;
        for (int d = strides.size() - 1; d >= 0; d--) {
            long stride = strides.get(d);
            long steps = stride == 0 ? 0 : Math.floorDiv(rest, Math.abs(stride)) * Long.signum(stride);
            subscripts.set(d, bounds.get(d) + steps);
            rest -= steps * stride;
        }
        return subscripts;
    }
}
