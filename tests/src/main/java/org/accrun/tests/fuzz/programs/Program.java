package org.accrun.tests.fuzz.programs;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.tests.fuzz.Shrinkable;
import org.accrun.tests.fuzz.programs.Machine.Observation;

/**
 * The program of one seed, with some of its parts left out. Each step has two parts: itself, and what it puts around its body.
 *
 * @param steps all that it had at first
 * @param separate what it sees on a device that has its own memory
 */
record Program(
        long seed,
        List<Step> steps,
        int parts,
        Set<Integer> omitted,
        String text,
        List<Observation> separate,
        List<Observation> shared)
        implements Shrinkable<Program> {
    static Program of(long seed, Set<Kind> excluded) {
        return of(seed, new RandomProgram(seed, excluded).generate(), Set.of());
    }

    private static Program of(long seed, List<Step> steps, Set<Integer> omitted) {
        List<Step> kept = kept(steps, 0, omitted);
        Machine separate = new Machine(false);
        kept.forEach(step -> step.run(separate));
        kept.addAll(Ending.of(separate, seed));
        Machine shared = new Machine(true);
        kept.forEach(step -> step.run(shared));
        return new Program(seed, steps, parts(steps), omitted, Step.text(kept), separate.seen, shared.seen);
    }

    @Override
    public Program without(Set<Integer> more) {
        Set<Integer> all = new HashSet<>(omitted);
        all.addAll(more);
        try {
            return of(seed, steps, all);
        } catch (Refused _) {
            return this;
        }
    }

    private static List<Step> kept(List<Step> steps, int firstPart, Set<Integer> omitted) {
        List<Step> kept = new ArrayList<>();
        int part = firstPart;
        for (Step step : steps) {
            if (!omitted.contains(part)) {
                List<Step> body = kept(step.body(), part + 2, omitted);
                kept.addAll(step.encloses() && omitted.contains(part + 1) ? body : List.of(step.with(body)));
            }
            part += 2 + parts(step.body());
        }
        return kept;
    }

    private static int parts(List<Step> steps) {
        return steps.stream().mapToInt(step -> 2 + parts(step.body())).sum();
    }

    /** The line that it should print. */
    String output(boolean sharedMemory) {
        return "seed " + seed + ":"
                + (sharedMemory ? shared : separate)
                        .stream()
                                .map(seen -> " " + Integer.toHexString(seen.value()))
                                .collect(Collectors.joining());
    }

    /** Names the first value in a wrong line of output. */
    String difference(String line, boolean sharedMemory) {
        List<Observation> expected = sharedMemory ? shared : separate;
        List<String> values = Stream.of(line.split(" ", -1)).skip(2).toList();
        for (int i = 0; i < Math.min(values.size(), expected.size()); i++) {
            String value = Integer.toHexString(expected.get(i).value());
            if (!values.get(i).equals(value)) {
                return "value %d is %s, not %s: %s"
                        .formatted(i + 1, values.get(i), value, expected.get(i).statement());
            }
        }
        return "it printed " + line;
    }
}
