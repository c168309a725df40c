package org.accrun.tests.fuzz;

import java.util.Collections;
import java.util.List;

/**
 * An array with as many dimensions as the case has levels of loops, each {@code w} long.
 *
 * @param owner for an {@link Layout#ALIAS}, the array that it points into
 */
record Grid(String name, CType type, Layout layout, String owner) {
    /** How the elements are declared and reached. */
    enum Layout {
        LINEAR,
        VARIABLE_LENGTH,
        GLOBAL,
        FIELD,
        BEHIND_STRUCT,
        ALIAS
    }

    /** A linear array has this many spare elements, for an alias that starts later. */
    static final int SPARE = 3;

    String element(List<String> subscripts) {
        String linear = subscripts.stream()
                .reduce((outer, inner) -> "(" + outer + ") * w + " + inner)
                .orElseThrow();
        return switch (layout) {
            case LINEAR, ALIAS -> name + "[" + linear + "]";
            case VARIABLE_LENGTH, GLOBAL -> variable() + "[" + String.join("][", subscripts) + "]";
            case FIELD -> name + "[" + linear + "].value";
            case BEHIND_STRUCT -> name + ".data[" + linear + "]";
        };
    }

    private String variable() {
        return layout == Layout.GLOBAL ? name + "_@" : name;
    }

    String globalDeclaration(int rank, int width) {
        return layout == Layout.GLOBAL
                ? "static " + type.text + " " + variable() + ("[" + width + "]").repeat(rank) + ";\n"
                : "";
    }

    String declaration(int rank, Dice dice) {
        String declaration =
                switch (layout) {
                    case LINEAR -> "%s *%s = storage(cells + %d, sizeof *%2$s);\n".formatted(type.text, name, SPARE);
                    case VARIABLE_LENGTH ->
                        "%s (*%s)%s = storage(w, sizeof *%2$s);\n".formatted(type.text, name, "[w]".repeat(rank - 1));
                    case FIELD ->
                        "struct { char tag; %s value; short rest; } *%s = storage(cells, sizeof *%2$s);\n"
                                .formatted(type.text, name);
                    case BEHIND_STRUCT ->
                        "struct { int size; %s *data; } %s = {cells, storage(cells, sizeof(%1$s))};\n"
                                .formatted(type.text, name);
                    case ALIAS ->
                        "%s *%s = %s + pass * %d %% %d;\n"
                                .formatted(type.text, name, owner, dice.between(0, SPARE), SPARE + 1);
                    case GLOBAL -> "";
                };
        return layout == Layout.ALIAS
                ? declaration
                : declaration
                        + "FILL(%s, %s, %d);\n"
                                .formatted(elements(rank), (long) Math.min(type.limit, 1e18), dice.between(1, 999));
    }

    String digest(int rank) {
        return layout == Layout.ALIAS ? "" : "DIGEST(" + elements(rank) + ");\n";
    }

    /** The first element, their number, and the bytes from one to the next. */
    private String elements(int rank) {
        String first = layout == Layout.VARIABLE_LENGTH || layout == Layout.GLOBAL
                ? element(Collections.nCopies(rank, "0"))
                : element(List.of("0"));
        return first + (layout == Layout.LINEAR ? ", cells + " + SPARE : ", cells") + ", sizeof "
                + (layout == Layout.FIELD ? "*" + name : first);
    }

    String dataClause() {
        return switch (layout) {
            case LINEAR -> " copy(" + name + "[0:cells + " + SPARE + "])";
            case VARIABLE_LENGTH -> " copy(" + name + "[0:w])";
            case GLOBAL -> " copy(" + variable() + ")";
            case FIELD -> " copy(" + name + "[0:cells])";
            case BEHIND_STRUCT -> " copyin(" + name + ") copy(" + name + ".data[0:cells])";
            case ALIAS -> "";
        };
    }
}
