package org.accrun.tests.fuzz;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a statement may read, write and jump to without a race. An inner scope starts as a copy. */
final class Scope {
    /**
     * The subscript that one dimension of every written array has within a loop, which differs in each iteration.
     *
     * @param promised a directive says that the loop is independent, so no access may stray from it
     */
    record Tie(String subscript, boolean promised) {}

    final List<Value> readable = new ArrayList<>();
    final List<Value> assignable = new ArrayList<>();
    /** The counter, from 0 up to {@code n}, of the loop that walks each dimension. */
    final Map<Integer, String> walks = new TreeMap<>();

    final List<Accumulator> accumulators = new ArrayList<>();
    final List<Grid> inputs = new ArrayList<>();
    final List<Grid> outputs = new ArrayList<>();
    /** Arrays of four unsigned elements that belong to the iteration. */
    final List<String> scratch = new ArrayList<>();

    final List<String> jumps = new ArrayList<>();
    final Map<Integer, Tie> ties = new HashMap<>();
    /** The chance in a hundred that an access ignores the ties and the roles of the arrays, where nothing is promised. */
    int straying;

    Scope inner() {
        Scope inner = new Scope();
        inner.readable.addAll(readable);
        inner.assignable.addAll(assignable);
        inner.walks.putAll(walks);
        inner.accumulators.addAll(accumulators);
        inner.inputs.addAll(inputs);
        inner.outputs.addAll(outputs);
        inner.scratch.addAll(scratch);
        inner.jumps.addAll(jumps);
        inner.ties.putAll(ties);
        inner.straying = straying;
        return inner;
    }

    void addVariable(Value variable) {
        readable.add(variable);
        assignable.add(variable);
    }

    boolean isPromised() {
        return ties.values().stream().anyMatch(Tie::promised);
    }

    boolean hasArrays() {
        return !outputs.isEmpty();
    }
}
