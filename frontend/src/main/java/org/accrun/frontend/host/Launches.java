package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.frontend.lift.Markers;
import org.accrun.frontend.lift.RegionSite;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;

/**
 * Makes each region a call of {@code __accrun_launch}, followed by a call of the outlined function if the runtime
 * answers that the host is to run it. On Sulong, a constructor tells the runtime where the program's symbols are.
 */
public final class Launches {
    private final LlvmModule module;
    private final Map<String, Integer> indices = new HashMap<>();
    private final List<RegionSite> sites;
    private final StringBuilder added = new StringBuilder();

    /** The functions that hold the code of regions in which a global may be private. */
    private final Set<String> privatising = new HashSet<>();

    private final Set<String> variables;

    private Launches(LlvmModule module, List<RegionSite> sites, Predicate<LlvmGlobal> mayBePrivate) {
        this.module = module;
        this.sites = sites;
        this.variables = module.globals().stream()
                .filter(mayBePrivate)
                .map(LlvmGlobal::name)
                .collect(Collectors.toSet());
        sites.stream()
                .filter(site -> site.construct() != Region.Construct.KERNELS)
                .forEach(site -> privatising.add(site.body().name()));
        sites.forEach(site -> indices.put(site.outlined().name(), indices.size()));
    }

    /** For a whole program on Sulong, whose regions are known by their indexes. */
    public static LlvmModule lower(LlvmModule module, List<RegionSite> sites, Program program) {
        Launches launches = new Launches(module, sites, LlvmGlobal::isWritableHere);
        if (!sites.isEmpty()) {
            launches.addLaunches(LongStream.range(0, sites.size()).boxed().toList());
            launches.addRegistration(program);
        }
        LlvmModule lowered =
                launches.lower().mapFunctions(HugeFunctions::keepFromOptimiser).mapGlobals(LargeGlobals::keepZeroed);
        return sites.isEmpty() ? lowered : Constructors.add(lowered, 1, "@__accrun_start");
    }

    /** For one file of a native program, whose regions are known by their keys. */
    public static LlvmModule lower(LlvmModule module, List<RegionSite> sites, List<Long> keys) {
        Launches launches = new Launches(module, sites, LlvmGlobal::isWritable);
        launches.addLaunches(keys);
        return launches.lower();
    }

    private void addLaunches(List<Long> numbers) {
        added.append("declare i32 @__accrun_launch(i64, ptr)\ndeclare ptr @__accrun_surrogate(ptr) nounwind\n");
        for (int index = 0; index < sites.size(); index++) {
            addLaunch(index, numbers.get(index));
        }
    }

    private LlvmModule lower() {
        module.functions().stream()
                .filter(function -> Markers.isMarker(Names.plain(function.name())))
                .forEach(this::addEmpty);
        return module.mapFunctions(this::lower).with(added.toString());
    }

    /** The optimiser removes the calls of a marker that is defined so, also those that are invokes. */
    private void addEmpty(LlvmFunction marker) {
        StringJoiner parameters = new StringJoiner(", ");
        marker.signature()
                .parameters()
                .forEach(p -> parameters.add(p.value().type().toString()));
        if (marker.signature().variadic()) {
            parameters.add("...");
        }
        added.append("define internal void " + marker.name() + "(" + parameters + ") {\n  ret void\n}\n");
    }

    private LlvmFunction lower(LlvmFunction function) {
        LlvmFunction own = privatising.contains(function.name())
                ? ComputedAddresses.rewrite(
                        function, variables, "%.own", name -> "call ptr @__accrun_surrogate(ptr " + name + ")")
                : function;
        return own.refersTo(RegionSite.FORK::equals) ? own.rewrite("", this::lowerFork) : own;
    }

    /** The call keeps its arguments, and gains the length of each variable-length array. */
    private void lowerFork(Instruction instruction, LlvmCode code) {
        Integer index = RegionSite.isFork(instruction) ? indices.get(RegionSite.outlinedBy(instruction)) : null;
        if (index == null) {
            code.add(instruction);
            return;
        }
        StringJoiner arguments = new StringJoiner(", ", "(", ")");
        instruction.parameters().forEach(argument -> arguments.add(argument.toString()));
        sites.get(index).captures().stream()
                .filter(capture -> !capture.count().isEmpty())
                .forEach(capture -> arguments.add("i64 " + capture.count()));
        code.add(code.read("call void @__accrun_site." + index + arguments).at(instruction));
    }

    /** Neither function is inlined: a caller that holds hundreds of regions would be slow to optimise and to compile. */
    private void addLaunch(int index, long number) {
        RegionSite site = sites.get(index);
        List<RegionSite.Capture> captures = site.captures();
        StringBuilder values = new StringBuilder();
        StringBuilder counts = new StringBuilder();
        StringBuilder sizes = new StringBuilder();
        List<String> words = new ArrayList<>();
        StringBuilder reloads = new StringBuilder();
        StringBuilder reloaded = new StringBuilder();
        for (int i = 0; i < captures.size(); i++) {
            String value = captures.get(i).type() + " %value" + i;
            values.append(", ").append(value);
            // The runtime has put in the address of a surrogate for each private variable.
            reloads.append("  %own" + i + " = load " + captures.get(i).type() + ", ptr %arguments" + 2 * i + "\n");
            reloaded.append(", " + captures.get(i).type() + " %own" + i);
            counts.append(", i64 %count").append(i);
            sizes.append("  %bytes" + i + " = mul i64 %count" + i + ", "
                    + captures.get(i).elementBytes() + "\n");
            words.addAll(List.of(value, "i64 %bytes" + i));
        }
        added.append("define internal void @__accrun_site." + index + "(ptr, i32, ptr" + values + counts
                        + ") noinline {\n")
                .append("  %thread = alloca i32\n  store i32 0, ptr %thread\n")
                .append(sizes);
        addArray("%arguments", words);
        added.append("  %answer = call i32 @__accrun_launch(i64 " + number + ", ptr %arguments)\n")
                .append("  %here = icmp ne i32 %answer, 0\n  br i1 %here, label %run, label %done\nrun:\n")
                .append(reloads)
                .append("  call void " + site.outlined().name() + "(ptr %thread, ptr %thread" + reloaded
                        + ") noinline\n")
                .append("  br label %done\ndone:\n  ret void\n}\n");
    }

    private void addRegistration(Program program) {
        Map<String, String> spellings = new HashMap<>();
        module.functions().forEach(function -> spellings.put(Names.plain(function.name()), function.name()));
        List<String> storage = new ArrayList<>();
        for (LlvmGlobal global : module.globals()) {
            spellings.put(Names.plain(global.name()), global.name());
            if (global.isWritableHere() && global.type().isAggregate()) {
                storage.addAll(
                        List.of("ptr " + global.name(), "i64 " + global.type().bytes()));
            }
        }
        List<String> symbols = program.symbols().stream()
                .map(symbol -> "ptr " + spellings.get(symbol.name()))
                .toList();
        added.append("declare void @__accrun_register(ptr, i64, ptr, i64)\n")
                .append("define internal void @__accrun_start() {\n");
        addArray("%symbols", symbols);
        addArray("%globals", storage);
        added.append("  call void @__accrun_register(ptr %symbols, i64 " + symbols.size() + ", ptr %globals, i64 "
                + storage.size() / 2 + ")\n  ret void\n}\n");
    }

    /** Adds code that puts 64-bit operands in an array on the stack. */
    private void addArray(String name, List<String> words) {
        added.append("  " + name + " = alloca [" + Math.max(1, words.size()) + " x i64]\n");
        for (int i = 0; i < words.size(); i++) {
            added.append("  " + name + i + " = getelementptr i64, ptr " + name + ", i64 " + i + "\n")
                    .append("  store " + words.get(i) + ", ptr " + name + i + "\n");
        }
    }
}
