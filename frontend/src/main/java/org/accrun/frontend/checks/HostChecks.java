package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.accrun.frontend.host.SharedVariables;
import org.accrun.frontend.lift.Bindings;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;

/** Adds the checks to a module that has regions. */
public final class HostChecks {
    /** Gives every loop the one block before it in which its checks can stand. */
    public static final String PREPARATION = "function(loop-simplify)";

    /** Two words that the runtime sets: the marks that a read must look at, and those for a write. Each is 0 while there are none. */
    static final List<String> SWITCHES = List.of("@__accrun_marks", "getelementptr (i8, ptr @__accrun_marks, i64 8)");

    private static final String START = "@__accrun_start";

    private static final String DECLARATIONS = """
            @__accrun_marks = internal global [2 x i64] zeroinitializer, align 8
            declare void @__accrun_watch(ptr, i32)
            declare void @__accrun_check(i64, i64, i64, i32) nounwind
            declare void @__accrun_touch_block(ptr, i32) nounwind
            declare void @__accrun_touch_behind(ptr, i64) nounwind
            declare void @__accrun_touch_listed(ptr, ptr, i32) nounwind
            declare void @__accrun_escape(ptr) nounwind
            declare i32 @__accrun_unchecked(i32) nounwind
            declare void @__accrun_unchecked_ends(i32) nounwind
            declare void @__accrun_pause() nounwind
            declare void @__accrun_resume() nounwind
            """;

    private final LlvmModule module;
    private final Map<String, Body> bodies = new HashMap<>();
    private final Effects effects;
    private final Map<List<String>, String> ownTests = new LinkedHashMap<>();

    private HostChecks(LlvmModule module, LlvmModule unoptimised) {
        this.module = module;
        module.functions().stream()
                .filter(LlvmFunction::isDefined)
                .forEach(function -> bodies.put(function.name(), new Body(function, module)));
        this.effects = new Effects(module, new LibraryCalls(unoptimised), bodies);
    }

    /** {@code unoptimised} is the same module before the optimiser. */
    public static LlvmModule insert(LlvmModule module, LlvmModule unoptimised) {
        if (!module.defines(START)) {
            return module;
        }
        HostChecks checks = new HostChecks(module, unoptimised);
        boolean binds = unoptimised.globals().stream().anyMatch(Bindings::isBinding);
        StringBuilder text = new StringBuilder(module.print(
                function -> function.name().equals(START) ? checks.announce(function, binds) : checks.check(function),
                (_, line) -> line));
        checks.ownTests.forEach((targets, name) -> text.append(isForeign(name, targets)));
        return new LlvmModule(text + DECLARATIONS);
    }

    private List<String> announce(LlvmFunction start, boolean binds) {
        List<String> lines = new ArrayList<>(start.lines());
        lines.add(lines.size() - 2, "  call void @__accrun_watch(ptr @__accrun_marks, i32 " + (binds ? 1 : 0) + ")");
        module.globals().stream()
                .filter(global -> SharedVariables.isShared(global, module))
                .forEach(global ->
                        lines.add(lines.size() - 2, "  call void @__accrun_escape(ptr " + global.name() + ")"));
        return lines;
    }

    private List<String> check(LlvmFunction function) {
        Body body = bodies.get(function.name());
        if (body == null) {
            return function.lines();
        }
        List<String> lines = new ArrayList<>(function.lines().subList(0, 1));
        lines.addAll(new CheckedFunction(body, effects, !effects.isLoud(function.name()), this::ownTest).write());
        lines.add("}");
        return lines;
    }

    private String ownTest(Instruction call) {
        return ownTests.computeIfAbsent(effects.ownTargets(call), _ -> "@__accrun_is_foreign." + ownTests.size());
    }

    private static String isForeign(String name, List<String> own) {
        CheckCode code = new CheckCode();
        String foreign = "true";
        for (String target : own) {
            foreign = code.let("and i1 " + code.let("icmp ne ptr %callee, " + target) + ", " + foreign);
        }
        code.add("ret i1 " + foreign);
        return "define internal i1 " + name + "(ptr %callee) {\n" + String.join("\n", code.lines) + "\n}\n";
    }
}
