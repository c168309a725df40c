package org.accrun.frontend.mlir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a module that was printed in the generic form, with its locations in place. */
public final class MlirReader {
    private final MlirScanner in;
    private final Map<String, FirType> types = new HashMap<>();
    private final Map<String, SsaValue> values = new HashMap<>();
    /** Stand-ins for the values that have been used before their definitions. */
    private final Map<String, SsaValue> awaited = new HashMap<>();

    private Map<String, MlirBlock> blocks = new HashMap<>();
    private List<String> defined = new ArrayList<>();

    private MlirReader(String text) {
        in = new MlirScanner(text, 0);
    }

    public static Operation read(String text) {
        return new MlirReader(text).operation();
    }

    private Operation operation() {
        String results = in.peek() == '%' ? in.name() : "";
        boolean several = in.accept(":");
        if (several) {
            in.name();
        }
        in.accept("=");
        Operation operation = new Operation(MlirScanner.unquote(in.name()), "unknown");
        in.expect("(");
        List<String> operands = in.items(')');
        if (in.accept("[")) {
            in.items(']').forEach(label -> operation.successors.add(block(label)));
        }
        if (in.accept("<{")) {
            attributes(operation);
            in.expect(">");
        }
        if (in.accept("(")) {
            do {
                operation.regions.add(region());
            } while (in.accept(","));
            in.expect(")");
        }
        if (in.accept("{")) {
            attributes(operation);
        }
        in.expect(": (");
        List<String> taken = in.items(')');
        for (int i = 0; i < operands.size(); i++) {
            operation.operands.add(use(operands.get(i), taken.get(i)));
        }
        in.expect("->");
        List<String> given = in.accept("(") ? in.items(')') : List.of(in.item());
        for (int i = 0; i < given.size(); i++) {
            define(several ? results + "#" + i : results, operation.giving(type(given.get(i))));
        }
        operation.moveTo(location());
        return operation;
    }

    private String location() {
        return in.accept("loc(") ? in.items(')').getFirst() : "unknown";
    }

    private void attributes(Operation operation) {
        while (!in.accept("}")) {
            operation.with(in.name(), in.accept("=") ? in.item() : "unit");
            in.accept(",");
        }
    }

    private List<MlirBlock> region() {
        Map<String, MlirBlock> outerBlocks = blocks;
        List<String> outerDefined = defined;
        blocks = new HashMap<>();
        defined = new ArrayList<>();
        List<MlirBlock> region = new ArrayList<>();
        in.expect("{");
        while (!in.accept("}")) {
            if (in.peek() == '^') {
                region.add(header());
            } else {
                if (region.isEmpty()) {
                    region.add(new MlirBlock());
                }
                region.getLast().operations().add(operation());
            }
        }
        defined.forEach(values::remove);
        blocks = outerBlocks;
        defined = outerDefined;
        return region;
    }

    private MlirBlock header() {
        MlirBlock block = block(in.name());
        if (in.accept("(")) {
            while (!in.accept(")")) {
                String name = in.name();
                in.expect(":");
                define(name, block.addArgument(type(in.item())));
                location();
                in.accept(",");
            }
        }
        in.expect(":");
        return block;
    }

    private MlirBlock block(String label) {
        return blocks.computeIfAbsent(label, _ -> new MlirBlock());
    }

    private FirType type(String text) {
        return types.computeIfAbsent(text, FirType::of);
    }

    private SsaValue use(String name, String type) {
        return values.get(name) instanceof SsaValue known
                ? known
                : awaited.computeIfAbsent(name, _ -> new SsaValue(type(type), null));
    }

    private void define(String name, SsaValue value) {
        values.put(name, value);
        defined.add(name);
        if (awaited.remove(name) instanceof SsaValue early) {
            early.replaceBy(value);
        }
    }
}
