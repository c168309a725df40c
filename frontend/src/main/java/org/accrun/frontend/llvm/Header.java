package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * All that a function has before its body.
 *
 * @param start {@code define}, or {@code declare} with its metadata
 * @param keywords its linkage, its convention and the attributes of its result
 * @param attributes those after its parameters
 * @param placement its section, comdat and alignment
 * @param rest its prefix, prologue, personality and metadata
 */
public record Header(
        String start,
        Keywords keywords,
        String name,
        LlvmFunction.Signature signature,
        Keywords attributes,
        Keywords placement,
        String rest) {
    private static final Set<String> AFTER_PLACEMENT = Set.of("prefix", "prologue", "personality");
    private static final Set<String> AFTER_ATTRIBUTES =
            Set.of("section", "partition", "comdat", "align", "gc", "prefix", "prologue", "personality");

    static Header read(String line, Definitions definitions) {
        Cursor in = new Cursor(line);
        OperandReader reader = new OperandReader(in, definitions);
        in.word();
        while (in.sees("!")) {
            in.name();
        }
        String start = in.since(0);
        Keywords keywords = reader.keywords();
        LlvmType result = reader.type();
        String name = in.name();
        in.expect("(");
        List<Parameter> parameters = new ArrayList<>();
        while (!in.sees(")") && !in.sees("...")) {
            LlvmType type = reader.type();
            Keywords attributes = reader.attributes();
            parameters.add(reader.parameter(in.sees("%") ? reader.value(type) : new Value.Undefined(type), attributes));
            in.accept(",");
        }
        boolean variadic = in.accept("...");
        in.expect(")");
        return new Header(
                start,
                keywords,
                name,
                new LlvmFunction.Signature(result, parameters, variadic),
                in.keywords(AFTER_ATTRIBUTES),
                in.keywords(AFTER_PLACEMENT),
                line.substring(in.position()));
    }

    public Header withKeywords(Keywords others) {
        return new Header(start, others, name, signature, attributes, placement, rest);
    }

    public Header withAttributes(Keywords others) {
        return new Header(start, keywords, name, signature, others, placement, rest);
    }

    public Header mapParameters(UnaryOperator<Parameter> change) {
        List<Parameter> others = signature.parameters().stream().map(change).toList();
        return new Header(
                start,
                keywords,
                name,
                new LlvmFunction.Signature(signature.result(), others, signature.variadic()),
                attributes,
                placement,
                rest);
    }

    /** With a typed constant that lies in memory before the first instruction. */
    public Header withPrefix(String constant) {
        return new Header(start, keywords, name, signature, attributes, placement, "prefix " + constant + " " + rest);
    }

    @Override
    public String toString() {
        StringJoiner parameters = new StringJoiner(", ", "(", ") ");
        for (Parameter parameter : signature.parameters()) {
            parameters.add(parameter.value().type() + " " + parameter.attributes()
                    + (parameter.value() instanceof Value.Local local ? local.name() : ""));
        }
        if (signature.variadic()) {
            parameters.add("...");
        }
        return start.strip() + " " + keywords + signature.result() + " " + name + parameters + attributes + placement
                + rest;
    }
}
