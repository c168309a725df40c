package org.accrun.frontend.mlir;

import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/** Writes a module in the generic form. MLIR's parser tells an operation's own attributes from the others. */
public final class MlirWriter {
    private final StringBuilder out = new StringBuilder();
    private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();

    private MlirWriter() {}

    public static String write(Operation module) {
        MlirWriter writer = new MlirWriter();
        writer.operation(module);
        return writer.out.toString();
    }

    private void operation(Operation operation) {
        List<SsaValue> operands = operation.operands();
        optional("", operation.results, this::name, " = ");
        out.append('"').append(operation.name()).append('"');
        list("(", operands, this::name, ")");
        optional("[", operation.successors, this::label, "]");
        optional(" (", operation.regions, region -> region(region, operation.location()), ")");
        optional(
                " {",
                operation.attributes.entrySet(),
                entry -> out.append(entry.getKey()).append(" = ").append(entry.getValue()),
                "}");
        list(" : (", operands, value -> out.append(value.type()), ")");
        list(" -> (", operation.results, value -> out.append(value.type()), ")");
        out.append(" loc(").append(operation.location()).append(")\n");
    }

    private void region(List<MlirBlock> region, String location) {
        out.append("{\n");
        for (MlirBlock block : region) {
            label(block);
            optional(
                    "(",
                    block.arguments(),
                    argument -> {
                        name(argument);
                        out.append(": ")
                                .append(argument.type())
                                .append(" loc(")
                                .append(location)
                                .append(')');
                    },
                    ")");
            out.append(":\n");
            block.operations().forEach(this::operation);
        }
        out.append('}');
    }

    private void name(SsaValue value) {
        out.append('%').append(numbers.computeIfAbsent(value, _ -> numbers.size()));
    }

    private void label(MlirBlock block) {
        out.append("^b").append(numbers.computeIfAbsent(block, _ -> numbers.size()));
    }

    private <T> void optional(String open, Collection<T> items, Consumer<T> item, String close) {
        if (!items.isEmpty()) {
            list(open, items, item, close);
        }
    }

    private <T> void list(String open, Collection<T> items, Consumer<T> item, String close) {
        out.append(open);
        String separator = "";
        for (T each : items) {
            out.append(separator);
            item.accept(each);
            separator = ", ";
        }
        out.append(close);
    }
}
