package org.accrun.frontend.llvm;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A metadata node. What is absent reads as {@link #NONE}, the empty string or 0, so that paths need no checks. */
public final class Metadata {
    public static final Metadata NONE = new Metadata("", Map.of(), List.of(), null);

    private final String kind;
    private final Map<String, String> fields;
    private final List<String> items;
    private final @Nullable Definitions definitions;

    private Metadata(String kind, Map<String, String> fields, List<String> items, @Nullable Definitions definitions) {
        this.kind = kind;
        this.fields = fields;
        this.items = items;
        this.definitions = definitions;
    }

    static Metadata parse(String text, Definitions definitions) {
        Cursor in = new Cursor(text);
        in.accept("distinct");
        if (in.accept("!{")) {
            return new Metadata("tuple", Map.of(), in.items("}"), definitions);
        }
        String kind = in.name().substring(1);
        in.expect("(");
        Map<String, String> fields = new LinkedHashMap<>();
        for (String item : in.items(")")) {
            int colon = item.indexOf(": ");
            if (colon > 0) {
                fields.put(item.substring(0, colon), item.substring(colon + 2));
            }
        }
        return new Metadata(kind, fields, List.of(), definitions);
    }

    public boolean exists() {
        return definitions != null;
    }

    /** Whether this is a node of the given class, such as {@code DILocation}. */
    public boolean is(String candidate) {
        return kind.equals(candidate);
    }

    public Metadata node(String field) {
        return resolve(fields.getOrDefault(field, ""));
    }

    /** A string without its quotes, or a keyword. */
    public String text(String field) {
        String value = fields.getOrDefault(field, "");
        return value.endsWith("\"") ? Names.unquote(value) : value;
    }

    public long number(String field) {
        String value = fields.getOrDefault(field, "");
        return !value.isEmpty() && Character.isDigit(value.charAt(0)) ? Long.parseUnsignedLong(value) : 0;
    }

    /** The members of a tuple. */
    public List<Metadata> nodes() {
        return items.stream().map(this::resolve).toList();
    }

    /** The members of a tuple, as they are spelled. */
    public List<String> items() {
        return items;
    }

    public Metadata withText(String field, String text) {
        Map<String, String> changed = new LinkedHashMap<>(fields);
        changed.put(field, Names.quote(text));
        return new Metadata(kind, changed, items, definitions);
    }

    /** That of a node with fields. */
    String spelling() {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + ": " + field.getValue())
                .collect(Collectors.joining(", ", "!" + kind + "(", ")"));
    }

    private Metadata resolve(String reference) {
        return definitions == null ? NONE : definitions.metadata(reference);
    }
}
