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
import org.accrun.frontend.llvm.Header;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Reference;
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
            bindings.apply(function).instructions().forEach(this::read);
        }
    }

    private static void checkSize(LlvmFunction function) {
        boolean loops = function.loops() > MAX_LOOPS;
        if (loops || function.size() > MAX_INSTRUCTIONS) {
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

    public LlvmModule module() {
        List<String> roots = Stream.concat(bodies.stream(), pointerTargets.stream())
                .map(name -> "ptr " + name)
                .toList();
        return module.without(
                        symbol -> symbol instanceof LlvmGlobal && symbol.name().startsWith("@llvm."))
                .mapFunctions(this::function)
                .mapGlobals(global ->
                        reached.contains(global.name()) && !global.keywords().has("alias")
                                ? global
                                : global.defined("external global i8"))
                .with(Lifetimes.DECLARATION
                        // Without a use, the inliner would delete them.
                        + "@accrun.roots = global [" + roots.size() + " x ptr] [" + String.join(", ", roots) + "]");
    }

    private LlvmFunction function(LlvmFunction function) {
        if (!function.isDefined()) {
            return function;
        }
        return reached.contains(function.name())
                ? bindings.apply(LibrarySort.withoutRecursion(inlinedIfFortran(Lifetimes.mark(function))))
                : function.nameOnly();
    }

    /** Only once a procedure is inlined can the descriptors and the scalars that it is passed by reference become values. */
    private static LlvmFunction inlinedIfFortran(LlvmFunction function) {
        Header header = function.header();
        return function.subprogram().node("unit").text("language").contains("Fortran")
                ? function.with(header.withAttributes(header.attributes().with("alwaysinline")))
                : function;
    }

    private void read(Instruction instruction) {
        if (!RegionSite.isFork(instruction)) {
            instruction.references().forEach(reference -> reach(reference.name()));
            if (instruction.isCall() && instruction.operand(0) instanceof Value.Local) {
                reachThroughPointer(instruction);
            }
        }
    }

    private void reach(String name) {
        if (Stops.message(Names.plain(name)).isEmpty() && reached.add(name)) {
            module.function(name).ifPresent(unread::add);
            module.global(name)
                    .ifPresent(global -> global.pointers().stream()
                            .filter(pointer -> module.global(pointer).isPresent())
                            .forEach(this::reach));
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
                .flatMap(function -> RegionSite.referencesBeside(function, _ -> true).stream())
                .filter(reference -> !reference.called())
                .map(Reference::name);
        Stream<String> data = module.globals().stream()
                .filter(global -> !global.name().startsWith("@llvm.") && !Bindings.isBinding(global))
                .flatMap(global -> global.pointers().stream());
        return Stream.concat(code, data).flatMap(name -> module.function(name).stream());
    }
}
