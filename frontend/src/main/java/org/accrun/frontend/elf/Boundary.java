package org.accrun.frontend.elf;

import java.lang.foreign.Linker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.host.MissingSymbols;
import org.accrun.frontend.host.SharedVariables;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;

/** Fits the bitcode of one linked file to the native code around it, once the system's linker has resolved the symbols. */
public final class Boundary {
    private static final Pattern LINKAGE =
            Pattern.compile("^(?:(?:weak|weak_odr|common) )?(?:dso_local )?(?:(?:hidden|protected) )?");

    /**
     * What the linker found.
     *
     * @param name the file's symbol, which the names of its entry functions begin with
     * @param exports what the file offers to others
     * @param usedNatively whether a native object of the file names a symbol
     * @param definedNatively whether the definition that won is a native object's
     * @param inLibraries what accrun's libraries among those of the link export
     */
    public record Resolution(
            String name,
            boolean library,
            Set<String> exports,
            Set<String> inLibraries,
            Predicate<String> usedNatively,
            Predicate<String> definedNatively) {}

    private final LlvmModule module;
    private final Resolution resolution;
    private final Map<String, Symbol> offered = new HashMap<>();
    private final Map<String, Boolean> imports = new TreeMap<>();
    private final List<String> sharedVariables = new ArrayList<>();
    private final Map<String, Frame> framed = new TreeMap<>();
    private final List<String> types;
    private final StringBuilder entries = new StringBuilder();
    private final String text;

    public Boundary(String ir, Resolution resolution) {
        this.module = new LlvmModule(ir);
        this.resolution = resolution;
        this.types = ir.lines().filter(line -> line.startsWith("%")).toList();
        for (Symbol symbol : Symbol.allOf(module)) {
            if (symbol.isOffered() && !symbol.name().equals("@main")) {
                offered.put(symbol.name(), symbol);
            } else if (needsFrame(symbol)) {
                framed.put(symbol.name(), new Frame(symbol.function().orElseThrow()));
            } else if (symbol.isWanted() && !symbol.isThreadLocal()) {
                imports.put(symbol.plain(), !symbol.isOptional());
            }
        }
        text = module.print(this::function, this::variable) + entries;
    }

    /** Whether native code calls the program through this function. */
    public static boolean isEntry(String function) {
        return function.startsWith(Unit.PROGRAM + ".") || function.startsWith(Unit.LIBRARY);
    }

    /** The IR of the file's module. */
    public String text() {
        return text;
    }

    List<String> sharedVariables() {
        return sharedVariables;
    }

    /** The other symbols whose addresses the module takes from the file, and whether each must have one. */
    Map<String, Boolean> imports() {
        return imports;
    }

    /**
     * A program's own names that libc has too, such as a variable {@code time}. They must not be exported, because the JVM
     * would take them for libc's.
     */
    List<String> namesOfLibc() {
        return offered.values().stream()
                .map(Symbol::plain)
                .filter(name -> !resolution.library() && isInLibc(name))
                .sorted()
                .toList();
    }

    /** Where the program first uses an import. */
    public Position firstUse(String symbol) {
        return MissingSymbols.firstUse(module, "@" + symbol);
    }

    /** Adds the native halves of the calls that go through a frame, and gives their names. */
    List<String> addNativeHalves(NativeText text) {
        types.forEach(text::add);
        framed.forEach((name, frame) -> {
            text.add(frame.declaration());
            text.add(frame.calleesHalf("internal ", NativeText.name(nativeHalf(name)), name));
        });
        return framed.keySet().stream().map(this::nativeHalf).toList();
    }

    private String nativeHalf(String function) {
        return resolution.name() + ".native." + Names.plain(function);
    }

    /** Regions and the host library know libc's functions, and the compiler's own, by their names. */
    private boolean needsFrame(Symbol symbol) {
        return symbol.declared()
                && !symbol.isOptional()
                && symbol.function()
                        .map(Frame::new)
                        .filter(Frame::isBeyondSulong)
                        .isPresent()
                && !resolution.inLibraries().contains(symbol.plain())
                && !symbol.plain().startsWith("__")
                && !isInLibc(symbol.plain());
    }

    private static boolean isInLibc(String name) {
        return Linker.nativeLinker().defaultLookup().find(name).isPresent();
    }

    private List<String> function(LlvmFunction function) {
        if (framed.get(function.name()) instanceof Frame frame) {
            String half = NativeText.name(nativeHalf(function.name()));
            return List.of(
                    "declare void " + half + "(ptr)",
                    frame.callersHalf("internal ", function.name(), "call void " + half + "(ptr %frame)"));
        }
        Symbol symbol = offered.get(function.name());
        if (symbol == null) {
            return function.lines();
        }
        if (symbol.keywords().contains("weak") && resolution.definedNatively().test(symbol.plain())) {
            imports.put(symbol.plain(), true);
            return List.of(new Frame(function).declaration());
        }
        addEntry(symbol, function);
        List<String> lines = new ArrayList<>(function.lines());
        lines.set(0, relinked(symbol, lines.getFirst(), "define ", false));
        return lines;
    }

    private void addEntry(Symbol symbol, LlvmFunction function) {
        if (crosses(symbol) && !function.signature().variadic()) {
            entries.append(new Frame(function)
                    .calleesHalf("", NativeText.name(resolution.name() + "." + symbol.plain()), symbol.name()));
        }
    }

    private String variable(LlvmGlobal global, String line) {
        Symbol symbol = offered.get(global.name());
        if (symbol == null) {
            return line;
        }
        if (symbol.keywords().contains("alias")) {
            symbol.function().ifPresent(function -> addEntry(symbol, function));
            return line;
        }
        if (symbol.isThreadLocal() && resolution.usedNatively().test(symbol.plain())) {
            throw Failure.program(
                    Position.UNKNOWN,
                    "native code uses the thread-local variable '" + symbol.plain()
                            + "', which it cannot share with accrun's; reach it through a function");
        }
        // Native code has its own copy of a constant. It has no use for libc++'s tables of virtual functions and types.
        boolean shared = crosses(symbol)
                && !symbol.isThreadLocal()
                && !symbol.name().startsWith("@_ZT")
                && !(global.isConstant() && SharedVariables.isKnownNatively(global, module));
        String relinked = relinked(symbol, line, global.name() + " = ", shared);
        if (shared) {
            sharedVariables.add(symbol.plain());
        }
        return shared ? SharedVariables.mark(global, relinked) : relinked;
    }

    private boolean crosses(Symbol symbol) {
        return resolution.exports().contains(symbol.plain())
                || resolution.usedNatively().test(symbol.plain());
    }

    /** What a library keeps to itself cannot clash with another file's names, and what it exports gives way to the program's. */
    private String relinked(Symbol symbol, String line, String prefix, boolean keepsName) {
        if (!resolution.library() || symbol.keywords().contains("weak_odr")) {
            return line;
        }
        boolean visible = keepsName || resolution.exports().contains(symbol.plain());
        String linkage = !visible ? "internal " : symbol.isWeak() ? "weak " : "weak_odr ";
        return prefix + LINKAGE.matcher(line.substring(prefix.length())).replaceFirst(linkage);
    }
}
