package org.accrun.frontend.fortran;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.MlirReader;
import org.accrun.frontend.mlir.MlirScanner;
import org.accrun.frontend.mlir.MlirWriter;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** The module of one source file, and what lowering adds to it. */
final class FortranUnit {
    private static final Pattern PLACE = Pattern.compile("(\"[^\"]*\"):(\\d+):(\\d+)");

    private final Operation module;
    private final UnaryOperator<String> fileNames;
    private final Consumer<Diagnostic> warnings;
    private final Map<String, Operation> symbols = new HashMap<>();
    private final Map<String, String> strings = new HashMap<>();
    private final List<Operation> added = new ArrayList<>();
    private int numbers;

    /** {@code fileNames} gives the user's name for the absolute path of a file. */
    FortranUnit(String text, UnaryOperator<String> fileNames, Consumer<Diagnostic> warnings) {
        this.module = MlirReader.read(text);
        this.fileNames = fileNames;
        this.warnings = warnings;
        top().stream()
                .filter(operation -> operation.has("sym_name"))
                .forEach(operation -> symbols.put(operation.text("sym_name"), operation));
    }

    /** The operations that flang put in the module. */
    List<Operation> top() {
        return module.body().getFirst().operations();
    }

    List<Operation> functions() {
        return top().stream()
                .filter(operation ->
                        operation.is("func.func") && !operation.body().isEmpty())
                .toList();
    }

    Optional<Operation> symbol(String name) {
        return Optional.ofNullable(symbols.get(name));
    }

    void add(Operation operation) {
        added.add(operation);
        symbols.put(operation.text("sym_name"), operation);
    }

    /** A number that this has not given before, from 1 on. */
    int next() {
        return ++numbers;
    }

    /** A symbol that the module does not have. */
    String fresh(String prefix) {
        String name = prefix + next();
        return symbols.containsKey(name) ? fresh(prefix) : name;
    }

    /** Adds a function that no other file can call. */
    Operation function(String name, List<MlirBlock> body, String location) {
        Operation function = new Operation("func.func", location)
                .holding(body)
                .with("sym_name", MlirScanner.quote(name))
                .with(
                        "function_type",
                        body.getFirst().arguments().stream()
                                .map(argument -> argument.type().text())
                                .collect(Collectors.joining(", ", "(", ") -> ()")))
                .with("llvm.linkage", "#llvm.linkage<internal>");
        add(function);
        return function;
    }

    /** Adds a constant, whose value {@code code} has computed. */
    void constant(String name, String linkage, FirCode code, SsaValue value) {
        code.add("fir.has_value", value);
        add(new Operation("fir.global", "unknown")
                .holding(List.of(code.block()))
                .with("sym_name", MlirScanner.quote(name))
                .with("symref", "@" + MlirScanner.quote(name))
                .with("linkName", MlirScanner.quote(linkage))
                .with("constant", "unit")
                .with("type", value.type().text()));
    }

    /** The symbol of a constant that holds the text and a zero byte. */
    String string(String text) {
        return strings.computeIfAbsent(text, _ -> {
            int bytes = text.getBytes(StandardCharsets.UTF_8).length + 1;
            FirCode code = new FirCode(this, "unknown");
            String name = fresh("__accrun_text");
            constant(
                    name,
                    "internal",
                    code,
                    code.add("fir.string_lit")
                            .with("value", MlirScanner.quote(text + "\0"))
                            .with("size", bytes + " : i64")
                            .giving(FirType.of("!fir.char<1," + bytes + ">")));
            return name;
        });
    }

    /** The places that a location joins. That of a loop has the directive's, and then each {@code do} statement's. */
    List<String> places(Operation operation) {
        return PLACE.matcher(operation.location())
                .results()
                .map(MatchResult::group)
                .toList();
    }

    Position position(Operation operation) {
        Matcher place = PLACE.matcher(operation.location());
        return place.find()
                ? new Position(
                        fileNames.apply(MlirScanner.unquote(place.group(1))),
                        Integer.parseInt(place.group(2)),
                        Integer.parseInt(place.group(3)))
                : Position.UNKNOWN;
    }

    Failure refusal(Operation operation, String message) {
        return Failure.program(position(operation), message);
    }

    void warn(Operation operation, String message) {
        warnings.accept(Diagnostic.warning(position(operation), message));
    }

    String text() {
        top().addAll(added);
        added.clear();
        return MlirWriter.write(module);
    }
}
