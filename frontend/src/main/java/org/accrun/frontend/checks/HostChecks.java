package org.accrun.frontend.checks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.accrun.frontend.lift.Bindings;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;

/** Adds the checks to a module: to a whole program that has regions, or to any file of a native one. */
public final class HostChecks {
    /** Gives every loop the one block before it in which its checks can stand. */
    public static final String PREPARATION = "function(loop-simplify)";

    /** Two words that the runtime sets: the marks that a read must look at, and those for a write. Each is 0 while there are none. */
    static final List<String> SWITCHES = List.of("@__accrun_marks", "getelementptr (i8, ptr @__accrun_marks, i64 8)");

    /** In a native program, a third that is 0 while no file of the process can have a region. */
    static final String TRACKING = "getelementptr (i8, ptr @__accrun_marks, i64 16)";

    private static final String START = "@__accrun_start";

    private static final String DECLARATIONS = """
            declare void @__accrun_touch_block(ptr, i32) nounwind
            declare void @__accrun_touch_behind(ptr, i64) nounwind
            declare void @__accrun_touch_described(ptr, i32, i32) nounwind
            declare void @__accrun_touch_listed(ptr, ptr, i32) nounwind
            declare void @__accrun_escape(ptr) nounwind
            declare void @__accrun_receiving(ptr, ptr, i32) nounwind
            declare void @__accrun_awaiting(ptr, i32, ptr, i32) nounwind
            declare i32 @__accrun_unchecked(i32) nounwind
            declare void @__accrun_unchecked_ends(i32) nounwind
            declare void @__accrun_checked() nounwind
            declare void @__accrun_pause() nounwind
            declare void @__accrun_resume() nounwind
            """;

    private static final String FOR_SULONG = """
            @__accrun_marks = internal global [2 x i64] zeroinitializer, align 8
            declare void @__accrun_watch(ptr, i32)
            declare void @__accrun_check(i64, i64, i64, i32) nounwind
            """;

    /** A check goes through no stub of the loader's, which would not keep the registers. */
    private static final String FOR_NATIVE_CODE = """
            @__accrun_marks = external hidden global [3 x i64], align 8
            declare hidden preserve_allcc void @__accrun_check(i64, i64, i64, i32) nounwind
            declare void @__accrun_allocated(ptr, i64) nounwind
            declare void @__accrun_freed(ptr) nounwind
            declare void @__accrun_catch_up() nounwind
            declare void @__accrun_frame() nounwind
            declare void @__accrun_local(ptr, i64) nounwind
            """;

    private final Map<String, Body> bodies = new HashMap<>();
    private final Host host;
    private final Effects effects;

    private HostChecks(LlvmModule module, Host host) {
        this.host = host;
        module.functions().stream()
                .filter(LlvmFunction::isDefined)
                .forEach(function -> bodies.put(function.name(), new Body(function)));
        this.effects = new Effects(module, host, bodies);
    }

    /** {@code unoptimised} is the same module before the optimiser. */
    public static LlvmModule insert(LlvmModule module, LlvmModule unoptimised) {
        if (!module.defines(START)) {
            return module;
        }
        WholeProgram host = new WholeProgram(module, unoptimised);
        HostChecks checks = new HostChecks(module, host);
        String watch =
                "call void @__accrun_watch(ptr @__accrun_marks, i32 " + (Bindings.areIn(unoptimised) ? 1 : 0) + ")";
        return module.mapFunctions(function -> function.name().equals(START)
                        ? function.endingWith(List.of(watch))
                        : function.isDefined() ? checks.of(function, Map.of()).write() : function)
                .with(host.tests() + DECLARATIONS + FOR_SULONG);
    }

    /** The same for one file of a native program. */
    public static LlvmModule insertNatively(LlvmModule module, LlvmModule unoptimised) {
        OwnCode own = new OwnCode(module);
        Entrances entrances = new Entrances();
        HostChecks checks = new HostChecks(module, new SeparateFile(module, unoptimised, own));
        return module.mapFunctions(function ->
                        function.isDefined() ? own.apply(checks.natively(function, module, own, entrances)) : function)
                .with(own.oldNames() + entrances.definitions() + DECLARATIONS + FOR_NATIVE_CODE);
    }

    /** The variables through which a file may exchange pointers with others. */
    public static List<String> sharedPointers(LlvmModule module) {
        return module.globals().stream()
                .filter(global -> global.initializer().isEmpty()
                        ? LibraryCalls.isForeignPointer(global)
                        : LibraryCalls.isSharedPointer(global))
                .map(LlvmGlobal::name)
                .toList();
    }

    private LlvmFunction natively(LlvmFunction function, LlvmModule module, OwnCode own, Entrances entrances) {
        boolean loud = effects.isLoud(function.name());
        CheckedFunction checked = of(
                function,
                loud && !function.name().startsWith("@__accrun_")
                        ? Locals.notices(function, body(function), module)
                        : Map.of());
        LlvmFunction written = checked.write();
        return own.isReachable(function) && (loud || checked.hasChecks())
                ? entrances.add(written, host.unlikely())
                : written;
    }

    private CheckedFunction of(LlvmFunction function, Map<Placement.Point, List<Consumer<CheckCode>>> locals) {
        return new CheckedFunction(body(function), effects, !effects.isLoud(function.name()), host, locals);
    }

    private Body body(LlvmFunction function) {
        return Objects.requireNonNull(bodies.get(function.name()));
    }
}
