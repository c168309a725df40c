package org.accrun.frontend.llvm;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.frontend.llvm.LlvmType.Primitive;

/** A module's text, indexed by name. */
public final class LlvmModule {
    private final List<String> lines;
    private final Map<String, LlvmFunction> functions = new LinkedHashMap<>();
    private final Map<String, String> globalLines = new LinkedHashMap<>();
    private final Map<String, String> definitions = new HashMap<>();
    private final Map<String, LlvmGlobal> globals = new HashMap<>();
    private final Map<String, LlvmType> types = new HashMap<>();
    private final Map<String, Metadata> metadata = new HashMap<>();

    public LlvmModule(String text) {
        lines = text.lines().toList();
        int at = 0;
        while (at < lines.size()) {
            String line = lines.get(at);
            int end = line.startsWith("define ")
                    ? at + lines.subList(at, lines.size()).indexOf("}") + 1
                    : at + 1;
            if (isFunction(line)) {
                functions.put(nameIn(line), new LlvmFunction(nameIn(line), lines.subList(at, end), this));
            } else if (line.startsWith("@")) {
                globalLines.put(line.substring(0, Names.end(line, 1)), line);
            } else if (line.startsWith("!") || line.startsWith("%")) {
                definitions.put(line.substring(0, Names.end(line, 1)), line);
            }
            at = end;
        }
    }

    private static boolean isFunction(String line) {
        return line.startsWith("define ") || line.startsWith("declare ");
    }

    private static String nameIn(String line) {
        return Names.mentions(line, '@').getFirst().name();
    }

    public Collection<LlvmFunction> functions() {
        return functions.values();
    }

    public Optional<LlvmFunction> function(String name) {
        return Optional.ofNullable(functions.get(name));
    }

    public boolean defines(String function) {
        return function(function).filter(LlvmFunction::isDefined).isPresent();
    }

    public List<LlvmGlobal> globals() {
        return globalLines.keySet().stream()
                .map(name -> global(name).orElseThrow())
                .toList();
    }

    public Optional<LlvmGlobal> global(String name) {
        return Optional.ofNullable(globalLines.get(name))
                .map(line -> globals.computeIfAbsent(name, _ -> LlvmGlobal.read(line, this)));
    }

    public String line(LlvmGlobal global) {
        return Objects.requireNonNull(globalLines.get(global.name()));
    }

    /** The bytes of the constant string that {@code value} points at. */
    public Optional<byte[]> string(Value value) {
        return value instanceof Value.Global global
                ? global(global.name()).flatMap(LlvmGlobal::string)
                : Optional.empty();
    }

    /** A function that does nothing but call a declared one of the same name and type. It is no part of the module. */
    public LlvmFunction forwarder(LlvmFunction declared) {
        List<LlvmType> types = declared.signature().types();
        LlvmType result = types.getFirst();
        String call = result + " " + declared.name()
                + IntStream.range(1, types.size())
                        .mapToObj(i -> types.get(i) + " %p" + i)
                        .collect(Collectors.joining(", ", "(", ")"));
        List<String> text = result.equals(Primitive.VOID)
                ? List.of("define " + call + " {", "  call " + call, "  ret void", "}")
                : List.of("define " + call + " {", "  %result = call " + call, "  ret " + result + " %result", "}");
        return new LlvmFunction(declared.name(), text, this);
    }

    /** The functions and globals that code or data names other than to call them. */
    public Set<String> addressTaken() {
        return Stream.concat(
                        functions.values().stream()
                                .flatMap(function -> function.body().stream())
                                .filter(line -> !LlvmFunction.isDebugRecord(line)),
                        globals().stream()
                                .filter(global -> !global.name().startsWith("@llvm."))
                                .map(this::line)
                                .map(line -> line.substring(1)))
                .flatMap(line -> Names.mentions(line, '@').stream())
                .filter(mention -> !mention.called())
                .map(Names.Mention::name)
                .collect(Collectors.toSet());
    }

    public Instruction instruction(String line) {
        return InstructionReader.read(line, this);
    }

    /**
     * The text of the module with each function and global replaced. They keep their order, which the numbers of
     * nameless ones depend on.
     *
     * @param global gives a global's new line from its old one
     */
    public String print(Function<LlvmFunction, List<String>> function, BiFunction<LlvmGlobal, String, String> global) {
        StringBuilder out = new StringBuilder();
        int at = 0;
        while (at < lines.size()) {
            String line = lines.get(at);
            if (isFunction(line)) {
                LlvmFunction old = function(nameIn(line)).orElseThrow();
                function.apply(old)
                        .forEach(replacement -> out.append(replacement).append('\n'));
                at += old.lines().size();
            } else {
                out.append(
                        line.startsWith("@") ? global.apply(global(nameIn(line)).orElseThrow(), line) : line);
                out.append('\n');
                at++;
            }
        }
        return out.toString();
    }

    LlvmType type(String name) {
        LlvmType type = types.get(name);
        if (type == null) {
            Cursor in = definition(name);
            in.expect("type");
            type = new OperandReader(in, this).type(name);
            types.put(name, type);
        }
        return type;
    }

    /** The node that a reference such as {@code !12} names, or that is spelled in place. */
    Metadata metadata(String reference) {
        if (definitions.containsKey(reference)) {
            return metadata.computeIfAbsent(
                    reference, _ -> Metadata.parse(definition(reference).item(), this));
        }
        return reference.startsWith("!DI") || reference.startsWith("!{")
                ? Metadata.parse(reference, this)
                : Metadata.NONE;
    }

    /** The node that a line has attached under this name. */
    Metadata attachment(String line, String name) {
        String key = " !" + name + " ";
        int at = line.lastIndexOf(key + "!");
        int start = at + key.length();
        return at < 0 ? Metadata.NONE : metadata(line.substring(start, Names.end(line, start + 1)));
    }

    private Cursor definition(String name) {
        Cursor in = new Cursor(definitions.getOrDefault(name, name));
        in.name();
        in.expect("=");
        return in;
    }
}
