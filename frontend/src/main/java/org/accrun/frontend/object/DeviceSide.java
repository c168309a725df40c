package org.accrun.frontend.object;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.accrun.frontend.elf.Unit;
import org.accrun.frontend.files.Fingerprint;
import org.accrun.frontend.lift.RegionSite;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Reference;
import org.accrun.frontend.llvm.Value;

/**
 * One source's IR as its object keeps it for the link, since a region in any file may call any of its functions. It names each
 * region by a key that the machine code has too, and lists the symbols whose addresses the machine code gives the runtime.
 */
public final class DeviceSide {
    /** The list of symbols. Linking appends those of all units in order, and shows what each name has become. */
    public static final String SYMBOLS = "@llvm.accrun.symbols";

    private static final String REGION = "@__accrun_region.";
    private static final String TEAM = "@__kmpc_fork_team";

    private final LlvmModule module;
    private final List<RegionSite> sites;
    private final Set<Instruction> forks;
    private final List<Long> keys = new ArrayList<>();
    private final Set<String> symbols = new LinkedHashSet<>();

    public DeviceSide(String text) {
        this.module = new LlvmModule(text);
        this.sites = RegionSite.findMarked(module);
        this.forks = sites.stream().map(RegionSite::fork).collect(Collectors.toSet());
        String unit = sites.isEmpty() ? "" : identity(text);
        Map<String, Integer> counts = new HashMap<>();
        for (RegionSite site : sites) {
            // The link keeps one copy of an inline function, and its regions serve all.
            String scope =
                    site.caller().keywords().hasAny("linkonce_odr", "weak_odr", "available_externally") ? "" : unit;
            String name = new Fingerprint()
                    .add(scope)
                    .add(site.caller().name())
                    .add(counts.merge(site.caller().name(), 1, Integer::sum).toString())
                    .name();
            keys.add(Long.parseLong(name, 0, 15, 16));
        }
        findSymbols();
    }

    /** What changes with a long text, and is quicker to find than a digest. */
    private static String identity(String text) {
        CRC32 checksum = new CRC32();
        checksum.update(text.getBytes(StandardCharsets.ISO_8859_1));
        return checksum.getValue() + " " + text.hashCode();
    }

    /** The key of a region in a module that has been linked of such units. */
    public static String keyOf(RegionSite site) {
        return site.outlined().name().substring(REGION.length()).split("\\.", -1)[0];
    }

    /** What the regions, and the functions that other files can reach, name other than to call it. */
    private void findSymbols() {
        Set<String> reached = new HashSet<>();
        Deque<LlvmFunction> unread = new ArrayDeque<>();
        Consumer<String> reach =
                name -> module.function(name).filter(_ -> reached.add(name)).ifPresent(unread::add);
        sites.forEach(site -> reach.accept(site.body().name()));
        Set<String> outlined =
                sites.stream().map(site -> site.outlined().name()).collect(Collectors.toSet());
        Set<String> addressTaken = module.addressTaken();
        for (LlvmFunction function : module.functions()) {
            if (addressTaken.contains(function.name()) && !outlined.contains(function.name())) {
                symbols.add(function.name());
            }
            if (symbols.contains(function.name())
                    || !(function.isLocal() || function.name().equals("@main"))) {
                reach.accept(function.name());
            }
        }
        while (!unread.isEmpty()) {
            for (Reference reference : RegionSite.referencesBeside(unread.remove(), forks::contains)) {
                reach.accept(reference.name());
                module.global(reference.name()).ifPresent(this::addVariable);
            }
        }
        // Another file may name these, and then only declares them.
        module.globals().stream()
                .filter(global -> !global.isLocal() && !global.isElsewhere())
                .forEach(this::addVariable);
    }

    private void addVariable(LlvmGlobal global) {
        if (!global.name().startsWith("@llvm.") && !global.isThreadLocal() && symbols.add(global.name())) {
            global.pointers().forEach(pointer -> module.global(pointer).ifPresent(this::addVariable));
        }
    }

    LlvmModule module() {
        return module;
    }

    List<RegionSite> sites() {
        return sites;
    }

    List<Long> keys() {
        return keys;
    }

    List<String> symbols() {
        return List.copyOf(symbols);
    }

    public Unit unit() {
        Map<String, String> renamed = new HashMap<>();
        for (int i = 0; i < sites.size(); i++) {
            renamed.put(sites.get(i).outlined().name(), REGION + keys.get(i));
        }
        String text = module.mapFunctions(function -> function.refersTo(RegionSite.FORK::equals)
                        ? function.mapInstructions(this::apartFromTeams)
                        : function)
                .renamed(renamed)
                .with((module.function(RegionSite.FORK).isPresent()
                                ? "declare void " + TEAM + "(ptr, i32, ptr, ...)\n"
                                : "")
                        + list(SYMBOLS, symbols)
                        // A link drops a file's own function with the last of its callers, and its regions may have
                        // been inlined elsewhere.
                        + list(
                                "@llvm.accrun.callers",
                                sites.stream()
                                        .map(site -> site.caller().name())
                                        .distinct()
                                        .toList()))
                .text();
        return new Unit(text.getBytes(StandardCharsets.ISO_8859_1))
                .with(Unit.Fact.FINGERPRINT, identity(text))
                .with(Unit.Fact.REGIONS, keys.stream().map(String::valueOf).toList())
                .with(Unit.Fact.SYMBOLS, String.valueOf(symbols.size()));
    }

    /** OpenMP's own teams get another function, so that every fork in a unit is a region. */
    private Instruction apartFromTeams(Instruction instruction) {
        return RegionSite.isFork(instruction) && !forks.contains(instruction)
                ? instruction.withOperand(0, new Value.Global(TEAM))
                : instruction;
    }

    private static String list(String name, Collection<String> symbols) {
        return symbols.isEmpty() ? "" : name + " = appending global " + AddressTables.array(symbols) + "\n";
    }
}
