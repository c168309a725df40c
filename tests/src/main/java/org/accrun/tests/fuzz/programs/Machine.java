package org.accrun.tests.fuzz.programs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/** The model: a program's variables and memories, and what it has seen. All work is done at once, in the order of the text. */
final class Machine {
    /** Async arguments count from 1 up to this. */
    static final int QUEUES = 3;

    /** A value that the program prints, with the statement that saw it. */
    record Observation(int value, String statement) {}

    final List<Observation> seen = new ArrayList<>();
    /** The first line of the step that is running. */
    String statement = "";

    private final boolean shared;
    private final List<Allocation> allocations = new ArrayList<>();
    private final Map<String, Variable> variables = new LinkedHashMap<>();
    private final Map<String, Integer> counters = new HashMap<>();
    private final Set<String> occupied = new HashSet<>();
    private int queue;

    Machine(boolean shared) {
        this.shared = shared;
    }

    Machine copy() {
        Machine copy = new Machine(shared);
        copy.seen.addAll(seen);
        allocations.forEach(allocation -> copy.allocations.add(new Allocation(allocation)));
        copy.variables.putAll(variables);
        copy.counters.putAll(counters);
        copy.occupied.addAll(occupied);
        return copy;
    }

    void see(int value) {
        Refused.unless(seen.size() < 1024, "the prelude has no room for more values");
        seen.add(new Observation(value, statement));
    }

    /** Points a variable, which may be new, at fresh memory. */
    void allocate(String name, Storage storage, int size) {
        variables.put(name, new Variable(name, storage, allocations.size(), 0, ""));
        allocations.add(new Allocation(size, shared));
    }

    void declare(String name, Storage storage, String holder, Span target) {
        variables.put(
                name,
                new Variable(
                        name,
                        storage,
                        variable(target.pointer()).allocation(),
                        range(target).start(),
                        holder));
    }

    void assign(String name, Span target) {
        Variable old = variables.get(name);
        if (old == null) {
            throw new Refused("not declared");
        }
        requireChangeable(old);
        declare(name, old.storage(), old.holder(), target);
    }

    void swap(String first, String second) {
        Variable a = variable(first);
        Variable b = variable(second);
        requireChangeable(a);
        requireChangeable(b);
        variables.put(first, a.pointingTo(b.allocation(), b.offset()));
        variables.put(second, b.pointingTo(a.allocation(), a.offset()));
    }

    /** The model keeps one value of each pointer, so none may change while it has a second on the device. */
    private void requireChangeable(Variable pointer) {
        Refused.unless(
                pointer.holder().isEmpty()
                        || allocation(pointer.holder()).sections.isEmpty(),
                "the pointer is attached");
    }

    Variable variable(String name) {
        Variable variable = variables.get(name);
        if (variable == null || allocations.get(variable.allocation()).freed) {
            throw new Refused("not declared, or dangling");
        }
        return variable;
    }

    /** Those that do not dangle. */
    List<Variable> variables(Predicate<Storage> wanted) {
        return variables.values().stream()
                .filter(variable -> wanted.test(variable.storage()) && !allocations.get(variable.allocation()).freed)
                .toList();
    }

    Allocation allocation(String pointer) {
        return allocations.get(variable(pointer).allocation());
    }

    /** From a pointer to the end of its allocation. */
    Span rest(String pointer) {
        return Span.of(pointer, 0, allocation(pointer).size - variable(pointer).offset());
    }

    Range range(Span span) {
        Allocation allocation = allocation(span.pointer());
        int start = variable(span.pointer()).offset() + span.offset().in(this);
        Refused.unless(start >= 0 && span.length() > 0 && start + span.length() <= allocation.size, "out of bounds");
        return new Range(allocation, start, start + span.length());
    }

    int counter(String name) {
        Integer value = counters.get(name);
        if (value == null) {
            throw new Refused("outside the loop");
        }
        return value;
    }

    void repeat(String counter, int times, Runnable body) {
        for (int i = 0; i < times; i++) {
            counters.put(counter, i);
            body.run();
        }
        counters.remove(counter);
    }

    /** Runs a body that must not need the same thread again. */
    void occupy(String thread, Runnable body) {
        Refused.unless(occupied.add(thread), "the thread is busy");
        body.run();
        occupied.remove(thread);
    }

    /** Does work that the program puts on a queue, or does synchronously if that is 0. */
    void on(int workQueue, Runnable work) {
        queue = workQueue;
        work.run();
        queue = 0;
    }

    void await(int awaited, int waiter) {
        allocations.forEach(allocation -> allocation.await(awaited, waiter));
    }

    View hostReads(Span span) {
        return used(span, false).onHost();
    }

    View hostWrites(Span span) {
        return used(span, true).onHost();
    }

    View regionReads(Span span) {
        return reached(used(span, false));
    }

    View regionWrites(Span span) {
        return reached(used(span, true));
    }

    /** To copy absent data in and out around a region is to work on the host's. */
    private static View reached(Range range) {
        if (range.section().isPresent()) {
            return range.onDevice();
        }
        Refused.unless(range.allocation().sections.isEmpty(), "an absent part of a present allocation");
        return range.onHost();
    }

    private Range used(Span span, boolean writes) {
        Range range = range(span);
        range.allocation().use(queue, writes);
        return range;
    }

    void requireApart(List<Span> spans) {
        for (int i = 0; i < spans.size(); i++) {
            for (int j = 0; j < i; j++) {
                Refused.unless(!range(spans.get(i)).overlaps(range(spans.get(j))), "they overlap");
            }
        }
    }

    /** Runs a data or compute construct. Its clauses must not overlap, since their order would then matter. */
    void construct(List<Clause.Item> clauses, Runnable body) {
        List<Clause.Item> items =
                clauses.stream().filter(item -> item.clause() != Clause.NONE).toList();
        requireApart(items.stream().map(Clause.Item::span).toList());
        List<Range> ranges = items.stream().map(item -> range(item.span())).toList();
        for (int i = 0; i < items.size(); i++) {
            ranges.get(i).enter(items.get(i).clause(), true, queue);
        }
        body.run();
        // Where two clauses share a section, the one that removes it is refused for naming only a part.
        for (int i = 0; i < items.size(); i++) {
            ranges.get(i).exitStructured(items.get(i).clause(), queue);
        }
    }
}
