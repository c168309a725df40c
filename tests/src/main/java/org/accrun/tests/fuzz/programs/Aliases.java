package org.accrun.tests.fuzz.programs;

import static org.accrun.tests.fuzz.programs.Clause.COPY;
import static org.accrun.tests.fuzz.programs.Clause.NONE;

import java.util.List;
import java.util.Optional;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/** Steps in which one word may have two names. */
final class Aliases {
    static final Span SCALAR = Span.of("(&g_scalar)", 0, 1);
    private static final Span ARRAY = Span.of("g12", 0, 12);

    private Aliases() {}

    static Step declarePointer(Choices choices) {
        String name = choices.dice.name("p");
        Span target = choices.dice.chance(70) ? choices.array() : choices.span();
        return Step.of("u *%s = %s;".formatted(name, target), m -> m.declare(name, Storage.POINTER, "", target));
    }

    static Step movePointer(Choices choices) {
        String name = choices.variable(Storage.POINTER::equals);
        String other = choices.variable(Storage.POINTER::equals);
        return name.equals(other) ? assign(name, choices.span()) : swap(name, other);
    }

    static Step assign(String name, Span target) {
        return Step.of("%s = %s;".formatted(name, target), m -> m.assign(name, target));
    }

    static Step swap(String a, String b) {
        return Step.of("std::swap(%s, %s);".formatted(a, b), m -> m.swap(a, b));
    }

    static Step overlap(Choices choices) {
        Span whole = choices.span();
        int shift = choices.dice.between(0, 3);
        Span low = whole.part(0, whole.length() - shift);
        Span high = whole.part(shift, low.length());
        Span y = choices.dice.chance(50) ? low : high;
        Span x = y.equals(low) ? high : low;
        Amount k = choices.value();
        return Step.of(
                "region_overlap_%s(%s, %s, %d, %s);"
                        .formatted(choices.dice.pick("serial", "kernels"), y, x, y.length(), k),
                m -> ArrayRegions.mix(m.regionWrites(y), m.regionReads(x), k.in(m)));
    }

    static Step scalar(Choices choices) {
        boolean aliased = choices.dice.chance(60);
        Span p = choices.span(1);
        Amount k = choices.value();
        return switch (choices.dice.between(0, 4)) {
            case 0 -> globalFirstprivate(aliased ? SCALAR : p, k);
            case 1 -> globalShared(aliased ? SCALAR : p, k);
            case 2 -> local("firstprivate", aliased ? Optional.empty() : Optional.of(p), k);
            case 3 -> local("shared", aliased ? Optional.empty() : Optional.of(p), k);
            default -> {
                Span y = choices.span();
                yield reference(y, aliased ? choices.part(y, 1) : p);
            }
        };
    }

    private static Step globalFirstprivate(Span p, Amount k) {
        return Step.of("see(region_global_firstprivate(%s, %s));".formatted(p, k), m -> {
            int snapshot = m.hostReads(SCALAR).get(0);
            View target = m.regionWrites(p);
            target.add(0, k.in(m));
            m.see(snapshot + 3 * target.get(0));
        });
    }

    private static Step globalShared(Span p, Amount k) {
        return Step.of(
                "see(region_global_shared(%s, %s));".formatted(p, k),
                m -> m.construct(List.of(COPY.of(SCALAR)), () -> {
                    View target = m.regionWrites(p);
                    View scalar = m.regionWrites(SCALAR);
                    target.add(0, k.in(m));
                    scalar.set(0, scalar.get(0) * 3);
                    m.see(target.get(0));
                }));
    }

    /** The region's pointer leads to {@code other}, or else to a local that it also names. */
    private static Step local(String sharing, Optional<Span> other, Amount k) {
        boolean shared = sharing.equals("shared");
        String call = "see(region_local_%s(%s, %s));"
                .formatted(sharing, other.map(Span::toString).orElse("nullptr"), k);
        return Step.of(
                call,
                m -> m.construct(other.map((shared ? NONE : COPY)::of).stream().toList(), () -> {
                    View local = new View(new Cells(1), 0, 1);
                    local.set(0, k.in(m));
                    View target = other.map(m::regionWrites).orElse(local);
                    target.add(0, 7);
                    if (shared) {
                        local.set(0, local.get(0) * 3);
                    }
                    m.see((shared ? target.get(0) : k.in(m)) + 5 * local.get(0));
                }));
    }

    /** A reference to a scalar may be read as firstprivate or as data, so both readings must agree. */
    private static Step reference(Span y, Span k) {
        return Step.of(
                "region_reference(%s, %d, %s);".formatted(y, y.length(), k.first()),
                m -> m.construct(List.of(COPY.of(y)), () -> {
                    int value = m.regionReads(k).get(0);
                    Refused.unless(value == m.hostReads(k).get(0), "the two readings differ");
                    ArrayRegions.step(m.regionWrites(y), value);
                }));
    }

    static Step firstprivateArray(Choices choices) {
        boolean aliased = choices.dice.chance(60);
        Span y = aliased ? ARRAY : choices.span(12);
        Amount k = choices.value();
        if (choices.dice.chance(50)) {
            return Step.of("region_array_firstprivate(%s, %s);".formatted(y, k), m -> {
                int[] snapshot = m.hostReads(ARRAY).values();
                m.construct(List.of(COPY.of(y)), () -> m.regionWrites(y).setAll(i -> snapshot[11 - i] + k.in(m)));
            });
        }
        return Step.of("see(region_local_array(%s, %s));".formatted(aliased ? "nullptr" : y, k), m -> {
            View local = new View(new Cells(12), 0, 12);
            local.fill(k.in(m));
            int[] snapshot = local.values();
            (aliased ? local : m.regionWrites(y)).setAll(i -> snapshot[11 - i] + k.in(m));
            m.see(local.digest());
        });
    }

    static Step lambda(Choices choices) {
        Span x = choices.span();
        if (choices.dice.chance(50)) {
            Span y = choices.span(x.length());
            Amount k = choices.value();
            return Step.of("region_lambda(%s, %s, %d, %s);".formatted(y, x, x.length(), k), m -> {
                m.requireApart(List.of(y, x));
                ArrayRegions.mix(m.regionWrites(y), m.regionReads(x), k.in(m));
            });
        }
        Span total = choices.dice.chance(30) ? choices.part(x, 1) : choices.span(1);
        return Step.of("see(region_lambda_total(%s, %s, %d));".formatted(total.first(), x, x.length()), m -> {
            View sum = m.regionWrites(total);
            View terms = m.regionReads(x);
            for (int i = 0; i < x.length(); i++) {
                sum.set(0, sum.get(0) * 3 + terms.get(i));
            }
            m.see(3 * x.length());
        });
    }
}
