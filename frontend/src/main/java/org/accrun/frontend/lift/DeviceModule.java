package org.accrun.frontend.lift;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Value;

/** The part of a linked module that its regions can reach, as a module of its own for LLVM to clean up. */
public final class DeviceModule {
    private static final String CLEAN = "sroa,early-cse,simplifycfg";

    /**
     * Leaves SSA form with the source's loops and subscripts as they were written, and with only two-way branches in a
     * reducible graph. instcombine is left out because it rewrites the arithmetic that dependence analysis reads.
     */
    public static final String PASSES = "function(lower-invoke,lower-expect," + CLEAN + "),cgscc(inline,function("
            + CLEAN + ")),function(lower-constant-intrinsics," + CLEAN
            + ",dce,lower-switch,fix-irreducible,loop-simplify)";

    /** LLVM puts a function into SSA form in time that grows with the square of its loops. */
    private static final int MAX_LOOPS = 10_000;

    private static final int MAX_INSTRUCTIONS = 1_000_000;

    private final LlvmModule module;
    private final Bindings bindings;
    private final Set<String> reached = new HashSet<>();
    private final Deque<LlvmFunction> unread = new ArrayDeque<>();
    private final List<String> bodies = new ArrayList<>();
    private final Set<String> pointerTargets = new LinkedHashSet<>();
    private final Set<List<LlvmType>> indirectSignatures = new HashSet<>();

    public DeviceModule(LlvmModule module, List<RegionSite> sites) {
        this.module = module;
        this.bindings = new Bindings(module);
        for (RegionSite site : sites) {
            bodies.add(site.body().name());
            reach(site.body().name());
        }
        while (!unread.isEmpty()) {
            LlvmFunction function = unread.remove();
            checkSize(function);
            function.body().forEach(line -> read(bindings.apply(function, line)));
        }
    }

    private static void checkSize(LlvmFunction function) {
        boolean loops = function.body().stream()
                        .filter(line -> line.contains(", !llvm.loop !"))
                        .count()
                > MAX_LOOPS;
        if (loops || function.body().size() > MAX_INSTRUCTIONS) {
            throw Failure.program(
                    Positions.of(function.subprogram()),
                    "this region or function has more than "
                            + (loops ? MAX_LOOPS + " loops" : MAX_INSTRUCTIONS + " operations")
                            + "; split it into several");
        }
    }

    /** The functions that a region may call through a pointer: those whose address is taken and whose type fits a call. */
    public Set<String> pointerTargets() {
        return pointerTargets;
    }

    public String text() {
        List<String> roots = Stream.concat(bodies.stream(), pointerTargets.stream())
                .map(name -> "ptr " + name)
                .toList();
        return module.print(this::function, this::global) + Lifetimes.declaration(module)
                // Without a use, the inliner would delete them.
                + "@accrun.roots = global [" + roots.size() + " x ptr] [" + String.join(", ", roots) + "]\n";
    }

    private List<String> function(LlvmFunction function) {
        if (!function.isDefined()) {
            return function.lines();
        }
        return reached.contains(function.name())
                ? LibrarySort.withoutRecursion(function, inlinedIfFortran(function, Lifetimes.mark(module, function)))
                        .stream()
                        .map(line -> bindings.apply(function, line))
                        .toList()
                : List.of("declare void " + function.name() + "()");
    }

    /** Only once a procedure is inlined can the descriptors and the scalars that it is passed by reference become values. */
    private static List<String> inlinedIfFortran(LlvmFunction function, List<String> lines) {
        if (!function.subprogram().node("unit").text("language").contains("Fortran")) {
            return lines;
        }
        List<String> marked = new ArrayList<>(lines);
        marked.set(0, lines.getFirst().replaceFirst("( comdat.*?)? !dbg ", " alwaysinline$0"));
        return marked;
    }

    private String global(LlvmGlobal global, String line) {
        boolean kept = reached.contains(global.name()) && !global.modifiers().contains("alias");
        return kept ? line : global.name().startsWith("@llvm.") ? "" : global.name() + " = external global i8";
    }

    private void read(String line) {
        if (RegionSite.isFork(line) || LlvmFunction.isDebugRecord(line)) {
            return;
        }
        List<Names.Mention> mentions = Names.mentions(line, '@');
        mentions.forEach(mention -> reach(mention.name()));
        if (Names.mentions(line, '%').stream().anyMatch(Names.Mention::called)) {
            Instruction call = module.instruction(line);
            if (!call.is(Instruction.UNREADABLE)) {
                reachThroughPointer(call);
            }
        }
    }

    private void reach(String name) {
        if (Stops.message(Names.plain(name)).isEmpty() && reached.add(name)) {
            module.function(name).ifPresent(unread::add);
            module.global(name)
                    .ifPresent(global -> Names.mentions(global.initializer(), '@').stream()
                            .filter(mention -> module.global(mention.name()).isPresent())
                            .forEach(mention -> reach(mention.name())));
        }
    }

    private void reachThroughPointer(Instruction call) {
        List<LlvmType> signature = Stream.concat(
                        Stream.of(call.type()), call.arguments().stream().map(Value::type))
                .toList();
        if (indirectSignatures.add(signature)) {
            addressTaken()
                    .filter(function -> function.signature().types().equals(signature))
                    .filter(function ->
                            Stops.message(Names.plain(function.name())).isEmpty())
                    .forEach(function -> {
                        pointerTargets.add(function.name());
                        reach(function.name());
                    });
        }
    }

    private Stream<LlvmFunction> addressTaken() {
        Stream<String> code = module.functions().stream()
                .flatMap(function -> function.body().stream())
                .filter(line -> !RegionSite.isFork(line));
        Stream<String> data = module.globals().stream()
                .filter(global -> !global.name().startsWith("@llvm.") && !Bindings.isBinding(global))
                .map(LlvmGlobal::initializer);
        return Stream.concat(code, data)
                .flatMap(line -> Names.mentions(line, '@').stream())
                .filter(mention -> !mention.called())
                .flatMap(mention -> module.function(mention.name()).stream());
    }
}
