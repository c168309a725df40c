package org.accrun.tests.fuzz.programs;

import static org.accrun.tests.fuzz.programs.Clause.COPY;
import static org.accrun.tests.fuzz.programs.Clause.COPYIN;
import static org.accrun.tests.fuzz.programs.Clause.COPYOUT;
import static org.accrun.tests.fuzz.programs.Clause.CREATE;
import static org.accrun.tests.fuzz.programs.Clause.NONE;
import static org.accrun.tests.fuzz.programs.Clause.PRESENT;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Calls of the regions in {@code regions.cpp} that work on one or two arrays. */
final class ArrayRegions {
    private interface Body {
        void run(View y, View x, int k);
    }

    /** It writes {@code y}, and reads {@code x} if it has a clause for that. */
    private record Region(String name, Clause y, Optional<Clause> x, Body body) {
        Region(String name, Clause y, Body body) {
            this(name, y, Optional.empty(), body);
        }

        Region(String name, Clause y, Clause x, Body body) {
            this(name, y, Optional.of(x), body);
        }
    }

    private static final Body STEP = (y, _, k) -> step(y, k);
    private static final Body SET = (y, _, k) -> y.setAll(i -> k + 7 * i);
    private static final Region PLAIN_STEP = new Region("step", NONE, STEP);
    private static final Region PLAIN_SET = new Region("set", NONE, SET);

    private static final List<Region> SYNCHRONOUS = List.of(
            PLAIN_STEP,
            PLAIN_SET,
            new Region("step_copy", COPY, STEP),
            new Region("step_copyin", COPYIN, STEP),
            new Region("step_present", PRESENT, STEP),
            new Region("set_copyout", COPYOUT, SET),
            new Region(
                    "set_thirds",
                    NONE,
                    (y, _, k) -> indices(y).filter(i -> i % 3 == 0).forEach(i -> y.set(i, k + i))),
            new Region("set_odd", NONE, (y, _, k) -> y.setAll(i -> (y.get(i) & 1) == 1 ? k + i : y.get(i))),
            new Region("mix", NONE, NONE, ArrayRegions::mix),
            new Region("mix_copy", COPY, COPYIN, ArrayRegions::mix),
            new Region("reverse_copyout", COPYOUT, COPYIN, (y, x, k) -> y.setAll(i -> x.get(x.length() - 1 - i) + k)),
            new Region(
                    "smooth",
                    NONE,
                    NONE,
                    (y, x, k) -> IntStream.range(1, y.length() - 1)
                            .forEach(i -> y.set(i, x.get(i - 1) + 2 * x.get(i + 1) + k))),
            new Region("gather", NONE, NONE, (y, x, k) -> y.setAll(i -> x.get(x.select(y.get(i))) + k)),
            new Region("scatter", NONE, NONE, (y, x, k) -> indices(x).forEach(i -> y.add(y.select(x.get(i)), k + i))),
            new Region("staged", COPY, CREATE, (y, x, k) -> {
                x.setAll(i -> y.get(i) + k);
                y.setAll(i -> y.get(i) + 2 * x.get(x.length() - 1 - i));
            }));

    private static final List<Region> ASYNCHRONOUS = List.of(
            new Region("step_async", NONE, STEP),
            new Region("step_copy_async", COPY, STEP),
            new Region("mix_async", PRESENT, COPYIN, ArrayRegions::mix));

    private ArrayRegions() {}

    static void step(View y, int k) {
        y.setAll(i -> y.get(i) * 3 + k + i);
    }

    static void mix(View y, View x, int k) {
        y.setAll(i -> y.get(i) + 5 * x.get(i) + k);
    }

    static Step synchronous(Choices choices) {
        return switch (choices.dice.between(0, 9)) {
            case 0 -> sum(choices.span(), choices.dice.chance(50));
            case 1 -> between(choices.span(), choices.value());
            default -> call(choices, choices.dice.pick(SYNCHRONOUS), 0);
        };
    }

    static Step asynchronous(Choices choices) {
        return call(choices, choices.dice.pick(ASYNCHRONOUS), choices.queue());
    }

    static Step set(Span y, Amount k) {
        return call(PLAIN_SET, y, y, k, 0);
    }

    /** A region that names a global array, and so has an implicit clause for all of it. */
    static Step onGlobal(Choices choices) {
        boolean large = choices.size >= 20_000;
        Span global = choices.machine.rest(large ? "g20000" : "g96");
        Span x = choices.span();
        Span y = global.part(0, x.length());
        Amount k = choices.value();
        String call = "region_%s(%s, %d, %s);".formatted(large ? "large_global" : "global", x, x.length(), k);
        return Step.of(
                call,
                m -> m.construct(List.of(COPY.of(global)), () -> {
                    m.requireApart(List.of(y, x));
                    mix(m.regionWrites(y), m.regionReads(x), k.in(m));
                }));
    }

    private static Step call(Choices choices, Region region, int queue) {
        Span y = region.y() == PRESENT ? choices.present() : choices.span();
        return call(region, y, region.x().isEmpty() ? y : choices.span(y.length()), choices.value(), queue);
    }

    private static Step call(Region region, Span y, Span x, Amount k, int queue) {
        boolean two = region.x().isPresent();
        String call = "region_%s(%s, %d, %s%s);"
                .formatted(region.name(), two ? y + ", " + x : y, y.length(), k, queue == 0 ? "" : ", " + queue);
        Clause forX = region.x().orElse(NONE);
        return Step.of(
                call,
                m -> m.on(
                        queue,
                        () -> m.construct(List.of(region.y().of(y), forX.of(x)), () -> {
                            m.requireApart(two ? List.of(y, x) : List.of());
                            region.body()
                                    .run(
                                            m.regionWrites(y),
                                            forX == CREATE ? m.regionWrites(x) : m.regionReads(x),
                                            k.in(m));
                        })));
    }

    /** The pointer itself may lie outside the section that the subscripts reach. */
    private static Step between(Span y, Amount k) {
        return Step.of(
                "region_between(%s, %s, %s, %s);"
                        .formatted(y.pointer(), y.offset(), y.offset().plus(y.length()), k),
                m -> step(m.regionWrites(y), k.in(m)));
    }

    private static Step sum(Span x, boolean copyin) {
        String call = "see(region_sum%s(%s, %d));".formatted(copyin ? "_copyin" : "", x, x.length());
        return Step.of(
                call,
                m -> m.construct(List.of((copyin ? COPYIN : NONE).of(x)), () -> {
                    View view = m.regionReads(x);
                    m.see(indices(view).map(i -> view.get(i) * (2 * i + 1)).sum());
                }));
    }

    private static IntStream indices(View view) {
        return IntStream.range(0, view.length());
    }
}
