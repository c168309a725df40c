package org.accrun.frontend.object;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Symbol;

/** The two tables of an object that the runtime reads: the addresses of its {@link DeviceSide}'s symbols, and all its globals. */
final class AddressTables {
    private static final String PINNED = "@__accrun_pinned";

    /** The host's name for each symbol. */
    private final List<String> symbols;

    private final Set<String> pinned = new LinkedHashSet<>();

    /** {@code host} is the device's module, or one that clang has made of the same source with instruments in it. */
    AddressTables(DeviceSide device, LlvmModule host) {
        Map<String, String> counterparts =
                host.equals(device.module()) ? Map.of() : counterparts(device.module(), host);
        symbols = device.symbols().stream()
                .map(name -> counterparts.getOrDefault(name, name))
                .toList();
        for (String name : symbols) {
            if (host.symbol(name).filter(AddressTables::isHere).isPresent()) {
                pinned.add(name);
            }
        }
    }

    /** A file's own globals are numbered as clang comes to them, so instruments change their names but not their order. */
    private static Map<String, String> counterparts(LlvmModule device, LlvmModule host) {
        Map<String, Deque<String>> alike = new HashMap<>();
        host.globals()
                .forEach(global -> alike.computeIfAbsent(likeness(global), _ -> new ArrayDeque<>())
                        .add(global.name()));
        Map<String, String> counterparts = new HashMap<>();
        for (LlvmGlobal global : device.globals()) {
            counterparts.put(
                    global.name(),
                    Objects.requireNonNullElse(
                            alike.getOrDefault(likeness(global), new ArrayDeque<>())
                                    .poll(),
                            ""));
        }
        return counterparts;
    }

    private static String likeness(LlvmGlobal global) {
        return global.isLocal()
                ? global.name().replaceFirst("(\\.|^@)\\d+$", "")
                        + (global.string().isPresent() ? global.initializer() : "")
                : global.name();
    }

    /** The linker may drop a local symbol with its group, and then nothing outside may name it. */
    private static boolean isHere(Symbol symbol) {
        boolean elsewhere = symbol instanceof LlvmGlobal global
                ? global.isElsewhere()
                : !symbol.isDefined() || symbol.keywords().has("available_externally");
        return !elsewhere && !(symbol.isLocal() && symbol.isInComdat());
    }

    static String array(Collection<String> pointers) {
        return "[" + pointers.size() + " x ptr] "
                + pointers.stream().map(name -> "ptr " + name).collect(Collectors.joining(", ", "[", "]"));
    }

    /** What keeps the optimiser from removing or reshaping the symbols that the file defines. */
    String pins() {
        return PINNED + " = global " + array(pinned) + "\n";
    }

    static LlvmModule withoutPins(LlvmModule module) {
        return module.without(symbol -> symbol.name().equals(PINNED));
    }

    /** The tables themselves, under names that end in {@code id}. The optimiser may have merged constants that are alike. */
    String definitions(LlvmModule optimised, String id) {
        Iterator<String> now = optimised.global(PINNED).orElseThrow().pointers().iterator();
        List<String> addresses = symbols.stream()
                .map(name -> pinned.contains(name) ? now.next() : isDeclared(name, optimised) ? name : "null")
                .toList();
        // The first entry makes another linker say what to do.
        List<String> globals = new ArrayList<>(List.of(entry("@" + HostSide.MARK, 1, true)));
        for (LlvmGlobal global : optimised.globals()) {
            if (isHere(global)
                    && (global.isWritable() || global.isConstant())
                    && !global.isThreadLocal()
                    && !global.name().startsWith("@__accrun_")
                    && global.type().bytes() > 0) {
                globals.add(entry(global.name(), global.type().bytes(), global.isConstant()));
            }
        }
        return "@" + HostSide.MARK + " = external hidden constant i8\n"
                + (addresses.isEmpty() ? "" : table("symbols", id, array(addresses)))
                + table(
                        "globals",
                        id,
                        "[" + globals.size() + " x {ptr, i64, i64}] [" + String.join(", ", globals) + "]");
    }

    private static boolean isDeclared(String name, LlvmModule module) {
        return module.function(name).filter(function -> !function.isDefined()).isPresent()
                || module.global(name).filter(LlvmGlobal::isElsewhere).isPresent();
    }

    private static String entry(String name, long bytes, boolean constant) {
        return "{ptr, i64, i64} {ptr " + name + ", i64 " + bytes + ", i64 " + (constant ? 1 : 0) + "}";
    }

    /** The linker lays the sections of all objects end to end. */
    private static String table(String kind, String id, String value) {
        return "@__accrun_" + kind + "." + id + " = weak hidden global " + value + ", section \"accrun_" + kind
                + "\", align 8, no_sanitize_address\n";
    }
}
