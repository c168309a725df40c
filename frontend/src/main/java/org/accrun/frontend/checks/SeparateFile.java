package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Value;

/**
 * One file of a native program. Any function that it does not define may have checks or none, so each call looks for the
 * {@linkplain OwnCode mark} before the callee's code.
 */
final class SeparateFile implements Host {
    private static final Pattern CLOCK = Pattern.compile(
            "clock(_gettime)?|gettimeofday|timespec_get|times?|getrusage|ftime|omp_get_wtime|_ZNSt(3__1)?6chrono.*3nowEv|llvm\\.(x86\\.rdtscp?|readcyclecounter)");

    /** After these, a call that was under way may have been left. */
    private static final Set<String> RECOVERING = Set.of("__cxa_begin_catch", "setjmp", "_setjmp", "__sigsetjmp");

    private static final Pattern NEW = Pattern.compile("_Zn[wa]m(St11align_val_t)?(RKSt9nothrow_t)?");
    private static final Pattern DELETE = Pattern.compile("_Zd[la]Pvm?(St11align_val_t)?(RKSt9nothrow_t)?");

    private final LlvmModule module;
    private final LibraryCalls libraries;
    private final OwnCode own;

    SeparateFile(LlvmModule module, LlvmModule unoptimised, OwnCode own) {
        this.module = module;
        this.libraries = new LibraryCalls(unoptimised, false);
        this.own = own;
    }

    @Override
    public List<Effect> effects(String function, Instruction call) {
        String name = Names.plain(function);
        List<Value> arguments = call.arguments();
        if (module.defines(function)) {
            return own.mayBeReplaced(function) ? effectsThroughPointer(call) : List.of();
        } else if (NEW.matcher(name).matches()) {
            return call.result().isEmpty()
                    ? List.of()
                    : List.of(new Effect.Notice("allocated", List.of(call.value(), arguments.getFirst()), true));
        } else if (DELETE.matcher(name).matches()) {
            return List.of(new Effect.Notice("freed", arguments.subList(0, 1), false));
        }
        List<Effect> effects = new ArrayList<>(libraries.effects(name, call, module));
        if (LibraryCalls.isForeign(name) && !MpiCalls.isOwn(name)) {
            List<Value> pointers = effects.stream()
                    .flatMap(effect ->
                            effect instanceof Effect.Escape(Value pointer) ? Stream.of(pointer) : Stream.empty())
                    .toList();
            return List.of(new Effect.PerhapsUnchecked(
                    call.operand(0), pointers, effects.contains(new Effect.Unchecked(true))));
        }
        if (CLOCK.matcher(name).matches() || effects.contains(new Effect.Publishes()) || MpiCalls.isOwn(name)) {
            effects.add(new Effect.Notice("catch_up", List.of(), false));
        } else if (RECOVERING.contains(name)) {
            effects.add(new Effect.Notice("checked", List.of(), true));
        }
        return effects;
    }

    /** A function that is given no pointer can reach only what has leaked before. */
    @Override
    public List<Effect> effectsThroughPointer(Instruction call) {
        boolean leaks = call.arguments().stream().anyMatch(LibraryCalls::isPointer);
        return List.of(new Effect.PerhapsUnchecked(call.operand(0), LibraryCalls.addresses(call.arguments()), leaks));
    }

    @Override
    public boolean meetsNativeCode() {
        return true;
    }

    @Override
    public String isForeign(Value callee, Instruction call, CheckCode code) {
        return OwnCode.lacksMark(code.operand(callee), code);
    }

    /** An array that is only declared may have any size. */
    @Override
    public boolean mayWatch(LlvmGlobal global) {
        return global.isWritable()
                && (global.type().bytes() > Effects.UNWATCHED_BYTES
                        || (global.isElsewhere() && global.type().isAggregate()));
    }

    @Override
    public String checkConvention() {
        return "preserve_allcc ";
    }

    @Override
    public boolean readsSummary() {
        return true;
    }

    @Override
    public String unlikely() {
        return ", !prof !{!\"branch_weights\", i32 1, i32 2000}";
    }
}
