package org.accrun.tests.fuzz.programs;

import java.util.Arrays;
import java.util.List;

/** Reads and writes of host code. */
final class HostAccesses {
    private static final int LONGEST_SORT = 100;

    private HostAccesses() {}

    /** An access that stands in the program's own text. */
    static Step inline(Choices choices) {
        Span whole = choices.span();
        Span span = choices.dice.chance(50) ? whole : choices.part(whole);
        Span one = choices.part(whole, 1);
        Amount k = choices.value();
        int stride = choices.dice.chance(60) ? 1 : choices.dice.between(2, 7);
        String loop = "for (int i = 0; i < %d; i += %d) ".formatted(span.length(), stride);
        String scattered = span.at("(i * 7 + %s) %% %d".formatted(k, span.length()));
        return switch (choices.dice.between(0, 8)) {
            case 0, 1 ->
                Step.of(
                        "see(%s);".formatted(one.first()),
                        m -> m.see(m.hostReads(one).get(0)));
            case 2 ->
                Step.of(
                        "%s = %s;".formatted(one.first(), k),
                        m -> m.hostWrites(one).set(0, k.in(m)));
            case 3 ->
                Step.of(
                        "%s += %s;".formatted(one.first(), k),
                        m -> m.hostWrites(one).add(0, k.in(m)));
            case 4 -> read(loop, span.at("i"), span, stride, (_, i) -> i);
            case 5 -> read(loop, scattered, span, stride, (m, i) -> (i * 7 + k.in(m)) % span.length());
            case 6 ->
                Step.of(loop + "%s = %s + i;".formatted(span.at("i"), k), m -> {
                    View view = m.hostWrites(span);
                    for (int i = 0; i < span.length(); i += stride) {
                        view.set(i, k.in(m) + i);
                    }
                });
            case 7 ->
                Step.of(loop + scattered + " += i;", m -> {
                    View view = m.hostWrites(span);
                    for (int i = 0; i < span.length(); i += stride) {
                        view.add((i * 7 + k.in(m)) % span.length(), i);
                    }
                });
            default -> {
                Span index = choices.span(span.length());
                yield Step.of(loop + span.at(index.at("i") + " % " + span.length()) + " += i;", m -> {
                    View indices = m.hostReads(index);
                    View view = m.hostWrites(span);
                    for (int i = 0; i < span.length(); i += stride) {
                        view.add(view.select(indices.get(i)), i);
                    }
                });
            }
        };
    }

    private interface Subscript {
        int at(Machine machine, int i);
    }

    private static Step read(String loop, String element, Span span, int stride, Subscript subscript) {
        return Step.of("{ u h = 0; %sh = h * 31 + %s; see(h); }".formatted(loop, element), m -> {
            View view = m.hostReads(span);
            int digest = 0;
            for (int i = 0; i < span.length(); i += stride) {
                digest = digest * 31 + view.get(subscript.at(m, i));
            }
            m.see(digest);
        });
    }

    /** An access inside a library, or inside a function that is not inlined. */
    static Step call(Choices choices) {
        Span span = choices.dice.chance(60) ? choices.span() : choices.part(choices.span());
        String bytes = span.length() + " * sizeof(u)";
        Amount k = choices.value();
        return switch (choices.dice.between(0, 7)) {
            case 0 -> fill(choices.dice.pick("fill", "fill_pointer"), span, k);
            case 1 -> digest(choices.dice.pick("digest", "digest_pointer"), span);
            case 2 ->
                Step.of(
                        "memset(%s, %s, %s);".formatted(span, k, bytes),
                        m -> m.hostWrites(span).setAll(_ -> k.in(m) * 0x01010101));
            case 3 -> copy("memcpy(%s, %s, " + bytes + ");", span, choices.span(span.length()), false);
            case 4 -> copy("memmove(%s, %s, " + bytes + ");", span, choices.span(span.length()), true);
            case 5 -> copy("through_file(%s, %s, " + span.length() + ");", span, choices.span(span.length()), true);
            case 6 -> compare(span, choices.span(span.length()));
            default -> sort(choices.part(span, Math.min(span.length(), LONGEST_SORT)), choices.dice.chance(50));
        };
    }

    static Step fill(String function, Span span, Amount k) {
        return Step.of(
                "%s(%s, %d, %s);".formatted(function, span, span.length(), k),
                m -> m.hostWrites(span).fill(k.in(m)));
    }

    static Step digest(String function, Span span) {
        return Step.of(
                "see(%s(%s, %d));".formatted(function, span, span.length()),
                m -> m.see(m.hostReads(span).digest()));
    }

    private static Step copy(String call, Span to, Span from, boolean mayOverlap) {
        return Step.of(call.formatted(to, from), m -> {
            m.requireApart(mayOverlap ? List.of() : List.of(to, from));
            int[] values = m.hostReads(from).values();
            m.hostWrites(to).setAll(i -> values[i]);
        });
    }

    private static Step compare(Span a, Span b) {
        return Step.of(
                "see(memcmp(%s, %s, %d * sizeof(u)) < 0);".formatted(a, b, a.length()),
                m -> m.see(
                        Arrays.compareUnsigned(inByteOrder(m.hostReads(a)), inByteOrder(m.hostReads(b))) < 0 ? 1 : 0));
    }

    private static int[] inByteOrder(View view) {
        return Arrays.stream(view.values()).map(Integer::reverseBytes).toArray();
    }

    private static Step sort(Span span, boolean qsort) {
        String call = qsort ? "qsort(%s, %d, sizeof(u), compare);" : "std::sort(%s, %1$s + %d);";
        return Step.of(call.formatted(span, span.length()), m -> {
            View view = m.hostWrites(span);
            long[] sorted = Arrays.stream(view.values())
                    .mapToLong(Integer::toUnsignedLong)
                    .sorted()
                    .toArray();
            view.setAll(i -> (int) sorted[i]);
        });
    }
}
