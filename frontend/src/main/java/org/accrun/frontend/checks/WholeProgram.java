package org.accrun.frontend.checks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Value;

/** A module that holds all of the program's code, as one for Sulong does. */
final class WholeProgram implements Host {
    private final LlvmModule module;
    private final LibraryCalls libraries;
    private final Set<String> addressTaken;
    private final Map<List<String>, String> ownTests = new LinkedHashMap<>();

    /** Code without checks may come to hold any of the program's pointers, and give it pointers to functions. */
    private final boolean meetsNativeCode;

    /** A pointer to a function may lead out of the program. */
    private final boolean open;

    WholeProgram(LlvmModule module, LlvmModule unoptimised) {
        boolean sharesPointers = unoptimised.globals().stream().anyMatch(LibraryCalls::isForeignPointer);
        this.module = module;
        this.libraries = new LibraryCalls(unoptimised, sharesPointers);
        this.addressTaken = module.addressTaken();
        this.meetsNativeCode = sharesPointers
                || !unoptimised.defines("@main")
                || unoptimised.functions().stream()
                        .filter(function -> !function.isDefined())
                        .map(function -> Names.plain(function.name()))
                        .anyMatch(name ->
                                name.equals("dlsym") || (LibraryCalls.isForeign(name) && libraries.mayLeak(name)));
        this.open = meetsNativeCode
                || module.functions().stream()
                        .anyMatch(function -> !function.isDefined()
                                && addressTaken.contains(function.name())
                                && LibraryCalls.touchesMemory(function));
    }

    @Override
    public List<Effect> effects(String function, Instruction call) {
        String name = Names.plain(function);
        if (module.defines(function)) {
            return List.of();
        } else if (name.equals("pthread_exit")) {
            return List.of(new Effect.Waits());
        } else if (name.startsWith("llvm.va_start") || name.startsWith("llvm.va_copy")) {
            return List.of(new Effect.StartsList(call.arguments().getFirst()));
        }
        return libraries.effects(name, call, module);
    }

    @Override
    public boolean meetsNativeCode() {
        return meetsNativeCode;
    }

    @Override
    public List<Effect> effectsThroughPointer(Instruction call) {
        return open
                ? List.of(new Effect.PerhapsUnchecked(call.operand(0), LibraryCalls.addresses(call.arguments()), true))
                : List.of();
    }

    /** The test lists the functions that the call may mean, and that have checks or need none. */
    @Override
    public String isForeign(Value callee, Instruction call, CheckCode code) {
        List<String> targets = module.functions().stream()
                .filter(function -> addressTaken.contains(function.name()))
                .filter(function -> function.isDefined()
                        || !(function.name().startsWith("@_") || LibraryCalls.touchesMemory(function)))
                .filter(function -> function.signature().variadic()
                        || function.signature().parameters().size()
                                == call.arguments().size())
                .map(LlvmFunction::name)
                .toList();
        String test = ownTests.computeIfAbsent(targets, _ -> "@__accrun_is_foreign." + ownTests.size());
        return code.let("call i1 " + test + "(ptr " + code.operand(callee) + ")");
    }

    /** The functions that {@link #isForeign} has called. */
    String tests() {
        StringBuilder text = new StringBuilder();
        ownTests.forEach((own, name) -> {
            text.append("define internal i1 " + name + "(ptr %callee) {\n");
            String foreign = "true";
            for (int i = 0; i < own.size(); i++) {
                text.append("  %other" + i + " = icmp ne ptr %callee, " + own.get(i) + "\n")
                        .append("  %foreign" + i + " = and i1 %other" + i + ", " + foreign + "\n");
                foreign = "%foreign" + i;
            }
            text.append("  ret i1 " + foreign + "\n}\n");
        });
        return text.toString();
    }

    @Override
    public boolean mayWatch(LlvmGlobal global) {
        return global.isWritableHere() && global.type().bytes() > Effects.UNWATCHED_BYTES;
    }

    @Override
    public String checkConvention() {
        return "";
    }

    @Override
    public boolean readsSummary() {
        return false;
    }

    @Override
    public String unlikely() {
        return "";
    }
}
