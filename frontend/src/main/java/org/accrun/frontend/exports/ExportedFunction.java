package org.accrun.frontend.exports;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A function that a program defines with external linkage.
 *
 * @param name as the source has it, with its namespaces; overloads share one
 */
public record ExportedFunction(String symbol, String name, CType result, List<CType> parameters) {
    /** Reads what {@link #format} wrote. */
    public static List<ExportedFunction> parse(String text) {
        List<ExportedFunction> functions = new ArrayList<>();
        for (String line : text.lines().toList()) {
            List<String> fields = List.of(line.split("\t", -1));
            functions.add(new ExportedFunction(
                    fields.get(0),
                    fields.get(1),
                    CType.parse(fields.get(2)),
                    fields.stream().skip(3).map(CType::parse).toList()));
        }
        return functions;
    }

    /** A line for each function. */
    public static String format(List<ExportedFunction> functions) {
        StringBuilder text = new StringBuilder();
        for (ExportedFunction function : functions) {
            text.append(function.symbol + "\t" + function.name + "\t" + function.result.format());
            function.parameters.forEach(parameter -> text.append('\t').append(parameter.format()));
            text.append('\n');
        }
        return text.toString();
    }

    /** Its declaration. */
    @Override
    public String toString() {
        return result
                + (result.spelling().endsWith("*") ? "" : " ")
                + name
                + parameters.stream().map(CType::spelling).collect(Collectors.joining(", ", "(", ")"));
    }
}
