package org.accrun.frontend.host;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.lift.Positions;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;

/**
 * Has optimised host code keep its present line in a variable, for a profiler to sample: Sulong itself tells only the
 * function. The variable is set where a loop is entered and left, so an iteration costs nothing.
 */
public final class MarkedLoops {
    /** On Sulong, {@code main} first calls this with the address of the variable, which points at one of {@link PlaceNames}. */
    public static final String FUNCTION = "__accrun_lines";

    private static final String VARIABLE = "@__accrun_place";

    private final LlvmModule module;
    private final boolean forSulong;
    private final PlaceNames places = new PlaceNames(VARIABLE + ".");

    private MarkedLoops(LlvmModule module, boolean forSulong) {
        this.module = module;
        this.forSulong = forSulong;
    }

    public static LlvmModule insert(LlvmModule module) {
        return new MarkedLoops(module, true)
                .with(VARIABLE + " = internal global ptr null\ndeclare void @" + FUNCTION + "(ptr)\n");
    }

    /** Each thread of a native program has the variable, which also tells a routine of OpenACC where it was called. */
    public static LlvmModule insertNatively(LlvmModule module) {
        return new MarkedLoops(module, false).with(VARIABLE + " = external thread_local(initialexec) global ptr\n");
    }

    private LlvmModule with(String declarations) {
        return module.mapFunctions(this::mark).with(declarations + places.definitions());
    }

    private LlvmFunction mark(LlvmFunction function) {
        // Each is keyed by a label: the start of a loop, and where its last block leaves it.
        Map<String, Position> headers = new HashMap<>();
        Set<String> exits = new HashSet<>();
        Map<String, Integer> seen = new HashMap<>();
        for (BasicBlock block : function.blocks()) {
            seen.put(block.label(), seen.size());
            Instruction latch = block.terminator();
            if (isLatch(latch)) {
                // Of two blocks before a loop's last, the nearer is the loop's own.
                String header = latch.labels().stream()
                        .filter(seen::containsKey)
                        .max(Comparator.comparing(label -> seen.getOrDefault(label, 0)))
                        .orElse(latch.labels().getFirst());
                headers.put(header, Positions.of(latch.location()).inUserCode());
                latch.labels().stream().filter(target -> !target.equals(header)).forEach(exits::add);
            }
        }
        exits.removeAll(headers.keySet());
        return function.rewrite("", (instruction, code) -> {
            BasicBlock block = code.current();
            if (forSulong
                    && function.name().equals("@main")
                    && code.blocks().size() == 1
                    && block.instructions().isEmpty()) {
                code.add("call void @" + FUNCTION + "(ptr " + VARIABLE + ")");
            }
            if (!instruction.leadsBlock()
                    && (exits.contains(block.label()) || (!forSulong && isRoutineCall(instruction)))
                    && (block.instructions().isEmpty()
                            || !block.instructions().getLast().modifiers().contains("musttail"))
                    && store(Positions.of(instruction.location()).inUserCode(), code)) {
                exits.remove(block.label());
            }
            if (instruction.is("br") && !isLatch(instruction)) {
                instruction.labels().stream()
                        .filter(headers::containsKey)
                        .findFirst()
                        .ifPresent(header -> store(Objects.requireNonNull(headers.get(header)), code));
            }
            code.add(instruction);
        });
    }

    private static boolean isLatch(Instruction branch) {
        return branch.is("br") && branch.about().exists();
    }

    private static boolean isRoutineCall(Instruction instruction) {
        return instruction.references().stream()
                .anyMatch(reference -> reference.name().startsWith("@acc_"));
    }

    private boolean store(Position position, LlvmCode code) {
        if (!PlaceNames.isUsers(position)) {
            return false;
        }
        // Graal would drop a store that nothing reads.
        code.add("store " + (forSulong ? "volatile " : "") + "ptr " + places.of(position) + ", ptr " + VARIABLE
                + ", align 8");
        return true;
    }
}
