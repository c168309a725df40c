package org.accrun.frontend.mlir;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** An operation of any dialect. Its attributes are kept as text, and one that is only present or absent as {@code unit}. */
public final class Operation {
    private static final String SEGMENTS = "operandSegmentSizes";

    private String name;
    private String location;
    final List<SsaValue> operands = new ArrayList<>();
    final List<SsaValue> results = new ArrayList<>();
    final List<MlirBlock> successors = new ArrayList<>();
    final List<List<MlirBlock>> regions = new ArrayList<>();
    final Map<String, String> attributes = new LinkedHashMap<>();

    /** {@code location} is what stands in {@code loc(...)}. */
    public Operation(String name, String location) {
        this.name = name;
        this.location = location;
    }

    public String name() {
        return name;
    }

    public boolean is(String candidate) {
        return name.equals(candidate);
    }

    public void rename(String other) {
        name = other;
    }

    public String location() {
        return location;
    }

    public void moveTo(String other) {
        location = other;
    }

    public SsaValue operand(int index) {
        return operands.get(index).current();
    }

    /** An operand as it was before any value was replaced. */
    public SsaValue original(int index) {
        return operands.get(index);
    }

    public List<SsaValue> operands() {
        return operands.stream().map(SsaValue::current).toList();
    }

    public Operation taking(List<SsaValue> values) {
        operands.clear();
        operands.addAll(values);
        return this;
    }

    /** The operands of an operation that has several lists of them. */
    public List<List<SsaValue>> segments() {
        List<List<SsaValue>> segments = new ArrayList<>();
        List<SsaValue> all = operands();
        int at = 0;
        for (String size : list(SEGMENTS)) {
            segments.add(all.subList(at, at + Integer.parseInt(size)));
            at += segments.getLast().size();
        }
        return segments;
    }

    public Operation takingSegments(List<List<SsaValue>> segments) {
        return taking(segments.stream().flatMap(List::stream).toList())
                .with(
                        SEGMENTS,
                        segments.stream()
                                .map(segment -> String.valueOf(segment.size()))
                                .collect(Collectors.joining(", ", "array<i32: ", ">")));
    }

    public List<SsaValue> results() {
        return results;
    }

    public SsaValue result() {
        return results.getFirst();
    }

    /** Adds a result. */
    public SsaValue giving(FirType type) {
        results.add(new SsaValue(type, this));
        return results.getLast();
    }

    public List<MlirBlock> successors() {
        return successors;
    }

    public List<List<MlirBlock>> regions() {
        return regions;
    }

    public List<MlirBlock> body() {
        return regions.getFirst();
    }

    public Operation holding(List<MlirBlock> region) {
        regions.add(new ArrayList<>(region));
        return this;
    }

    public boolean has(String key) {
        return attributes.containsKey(key);
    }

    /** An attribute, or the empty text. */
    public String get(String key) {
        return attributes.getOrDefault(key, "");
    }

    /** One that is a string or a symbol. */
    public String text(String key) {
        return MlirScanner.unquote(get(key));
    }

    public List<String> list(String key) {
        return MlirScanner.list(get(key));
    }

    public Operation with(String key, String value) {
        attributes.put(key, value);
        return this;
    }

    public void remove(String key) {
        attributes.remove(key);
    }

    /** One like this, which has no regions, with other operands. */
    public Operation copy(UnaryOperator<SsaValue> operand) {
        Operation copy = new Operation(name, location)
                .taking(operands().stream().map(operand).toList());
        copy.attributes.putAll(attributes);
        results.forEach(result -> copy.giving(result.type()));
        return copy;
    }

    /** The blocks of its own regions. */
    public List<MlirBlock> blocks() {
        return regions.stream().flatMap(List::stream).toList();
    }

    /** The operations inside it at any depth, in the order of the text. */
    public List<Operation> inside() {
        List<Operation> found = new ArrayList<>();
        collect(found);
        return found;
    }

    private void collect(List<Operation> found) {
        for (List<MlirBlock> region : regions) {
            for (MlirBlock block : region) {
                for (Operation operation : block.operations()) {
                    found.add(operation);
                    operation.collect(found);
                }
            }
        }
    }

    /** Replaces the operations inside it at any depth, the inner ones first. */
    public void rewriteInside(Function<Operation, List<Operation>> replacement) {
        blocks().forEach(block -> block.rewrite(operation -> {
            operation.rewriteInside(replacement);
            return replacement.apply(operation);
        }));
    }
}
