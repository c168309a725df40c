package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A module. An edit keeps its symbols in their order, which the numbers of nameless ones depend on. */
public final class LlvmModule {
    private final Definitions definitions;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();
    private final List<LlvmFunction> functions;
    private final List<LlvmGlobal> globals;

    public LlvmModule(String text) {
        this(new Definitions(), text);
    }

    private LlvmModule(Definitions definitions, String text) {
        this(definitions, read(text, definitions));
    }

    /** Of two symbols with one name, a definition replaces the earlier, and a declaration gives way to it. */
    private LlvmModule(Definitions definitions, List<? extends Entry> all) {
        this.definitions = definitions;
        for (Entry entry : all) {
            Integer place = entry instanceof Symbol symbol ? places.putIfAbsent(symbol.name(), entries.size()) : null;
            if (place == null) {
                entries.add(entry);
            } else if (((Symbol) entry).isDefined()) {
                entries.set(place, entry);
            }
        }
        this.functions = all(LlvmFunction.class);
        this.globals = all(LlvmGlobal.class);
    }

    private static List<Entry> read(String text, Definitions definitions) {
        List<String> lines = text.lines().toList();
        List<Entry> entries = new ArrayList<>();
        for (int at = 0, end; at < lines.size(); at = end) {
            String line = lines.get(at);
            end = at + 1;
            if (line.startsWith("define ")) {
                end += lines.subList(at, lines.size()).indexOf("}");
                entries.add(new LlvmFunction(line, lines.subList(at + 1, end - 1), definitions));
            } else if (line.startsWith("declare ")) {
                entries.add(new LlvmFunction(line, List.of(), definitions));
            } else if (line.startsWith("@")) {
                entries.add(new LlvmGlobal(line, definitions));
            } else if (!line.isEmpty() && !line.startsWith(";")) {
                entries.add(new Entry.Line(line));
                if (line.startsWith("!") || line.startsWith("%")) {
                    definitions.add(line);
                }
            }
        }
        return entries;
    }

    private <T> List<T> all(Class<T> kind) {
        return entries.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public List<LlvmFunction> functions() {
        return functions;
    }

    public List<LlvmGlobal> globals() {
        return globals;
    }

    public Optional<Symbol> symbol(String name) {
        return Optional.ofNullable(places.get(name)).map(place -> (Symbol) entries.get(place));
    }

    public Optional<LlvmFunction> function(String name) {
        return symbol(name).filter(LlvmFunction.class::isInstance).map(LlvmFunction.class::cast);
    }

    public Optional<LlvmGlobal> global(String name) {
        return symbol(name).filter(LlvmGlobal.class::isInstance).map(LlvmGlobal.class::cast);
    }

    public boolean defines(String function) {
        return function(function).filter(LlvmFunction::isDefined).isPresent();
    }

    /** The names of its symbols and comdats, as they are spelled. */
    public Stream<String> names() {
        return entries.stream().flatMap(entry -> switch (entry) {
            case Symbol symbol -> Stream.of(symbol.name());
            case Entry.Line(String line) ->
                line.startsWith("$") ? Stream.of(line.substring(0, Names.end(line, 1))) : Stream.empty();
        });
    }

    /** The bytes of the constant string that {@code value} points at. */
    public Optional<byte[]> string(Value value) {
        return value instanceof Value.Global global
                ? global(global.name()).flatMap(LlvmGlobal::string)
                : Optional.empty();
    }

    /** The functions and globals that code or data names other than to call them. */
    public Set<String> addressTaken() {
        return Stream.concat(
                        functions.stream()
                                .flatMap(function -> function.references().stream())
                                .filter(reference -> !reference.called())
                                .map(Reference::name),
                        globals.stream()
                                .filter(global -> !global.name().startsWith("@llvm."))
                                .flatMap(global -> global.targets().stream()))
                .collect(Collectors.toSet());
    }

    /** A function that does nothing but call a declared one of the same name and type. It is no part of the module. */
    public LlvmFunction forwarder(LlvmFunction declared) {
        LlvmType result = declared.signature().result();
        List<String> parameters = new ArrayList<>();
        declared.signature()
                .parameters()
                .forEach(p -> parameters.add(p.value().type() + " %p" + (parameters.size() + 1)));
        String call = result + " " + declared.name() + "(" + String.join(", ", parameters) + ")";
        return new LlvmFunction(
                "define " + call + " {",
                result.equals(LlvmType.Primitive.VOID)
                        ? List.of("call " + call, "ret void")
                        : List.of("%result = call " + call, "ret " + result + " %result"),
                definitions);
    }

    public LlvmModule mapFunctions(UnaryOperator<LlvmFunction> change) {
        return map(entry -> entry instanceof LlvmFunction function ? change.apply(function) : entry);
    }

    public LlvmModule mapGlobals(UnaryOperator<LlvmGlobal> change) {
        return map(entry -> entry instanceof LlvmGlobal global ? change.apply(global) : entry);
    }

    /** With each name that is a key replaced by its value, wherever it stands. */
    public LlvmModule renamed(Map<String, String> names) {
        return names.isEmpty() ? this : map(entry -> entry.renamed(names));
    }

    public LlvmModule without(Predicate<Symbol> unwanted) {
        return new LlvmModule(
                definitions,
                entries.stream()
                        .filter(entry -> !(entry instanceof Symbol symbol && unwanted.test(symbol)))
                        .toList());
    }

    /** With more declarations and definitions, which may use the module's types. */
    public LlvmModule with(String more) {
        List<Entry> all = new ArrayList<>(entries);
        all.addAll(read(more, definitions));
        return new LlvmModule(definitions, all);
    }

    public LlvmModule withTriple(String triple) {
        return mapLines(line -> line.startsWith("target triple") ? "target triple = " + Names.quote(triple) : line);
    }

    public LlvmModule mapAttributeGroups(UnaryOperator<Keywords> change) {
        return mapLines(line -> {
            if (!line.startsWith("attributes #")) {
                return line;
            }
            int open = line.indexOf('{') + 1;
            return line.substring(0, open) + " " + change.apply(new Cursor(line.substring(open)).keywords(Set.of()))
                    + "}";
        });
    }

    /** With another node for each {@code DIFile}. */
    public LlvmModule mapFiles(UnaryOperator<Metadata> change) {
        return new LlvmModule(mapLines(line -> {
                    int end = line.startsWith("!") ? Names.end(line, 1) : 0;
                    return line.startsWith(" = !DIFile(", end)
                            ? line.substring(0, end) + " = "
                                    + change.apply(definitions.metadata(line.substring(0, end)))
                                            .spelling()
                            : line;
                })
                .text());
    }

    private LlvmModule mapLines(UnaryOperator<String> change) {
        return map(entry -> entry instanceof Entry.Line(String line) ? new Entry.Line(change.apply(line)) : entry);
    }

    private LlvmModule map(UnaryOperator<Entry> change) {
        return new LlvmModule(definitions, entries.stream().map(change).toList());
    }

    /** What LLVM's tools read. */
    public String text() {
        StringBuilder out = new StringBuilder();
        entries.forEach(entry -> entry.print(out));
        return out.toString();
    }
}
