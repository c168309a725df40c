package org.accrun.tests.fuzz;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Leaves parts out of a failing case for as long as it fails. Each round tries many variants in one program. */
public final class Shrinker {
    private static final int VARIANTS_PER_ROUND = 24;
    private static final int MAX_ROUNDS = 12;

    /** Runs cases, and returns the indices of some that fail: at least one, if any does. */
    public interface Trial<T> {
        Set<Integer> failing(List<T> cases) throws IOException, InterruptedException;
    }

    private Shrinker() {}

    public static <T extends Shrinkable<T>> T shrink(T failure, Trial<T> trial)
            throws IOException, InterruptedException {
        T smallest = failure;
        Set<Integer> needed = new HashSet<>();
        for (int round = 0; round < MAX_ROUNDS; round++) {
            T base = smallest;
            List<Integer> parts = largestParts(base, needed);
            if (parts.isEmpty()) {
                break;
            }
            List<T> variants =
                    parts.stream().map(part -> base.without(Set.of(part))).toList();
            TreeSet<Integer> failing = new TreeSet<>(trial.failing(variants));
            // What follows the last failure may not have run.
            IntStream.range(0, failing.isEmpty() ? parts.size() : failing.last())
                    .filter(i -> !failing.contains(i))
                    .forEach(i -> needed.add(parts.get(i)));
            if (!failing.isEmpty()) {
                smallest = together(failing.stream().map(variants::get).toList(), trial);
            }
        }
        return smallest;
    }

    private static <T extends Shrinkable<T>> List<Integer> largestParts(T base, Set<Integer> needed) {
        Map<Integer, Integer> lengths = new HashMap<>();
        for (int part = 0; part < base.parts(); part++) {
            String text = base.without(Set.of(part)).text();
            if (!needed.contains(part) && !text.equals(base.text())) {
                lengths.put(part, text.length());
            }
        }
        return lengths.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .limit(VARIANTS_PER_ROUND)
                .toList();
    }

    /** Combines as many of the variants, which each fail, as still fail. */
    private static <T extends Shrinkable<T>> T together(List<T> variants, Trial<T> trial)
            throws IOException, InterruptedException {
        List<T> combined = new ArrayList<>();
        T sum = variants.getFirst();
        for (T variant : variants.subList(1, variants.size())) {
            sum = sum.without(variant.omitted());
            combined.addFirst(sum);
        }
        Set<Integer> failing = combined.isEmpty() ? Set.of() : trial.failing(combined);
        return failing.isEmpty() ? variants.getFirst() : combined.get(Collections.min(failing));
    }
}
