package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.lift.Positions;
import org.accrun.frontend.llvm.Instruction;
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
        return new LlvmModule(module.print(this::mark, (_, line) -> line) + declarations + places.definitions());
    }

    private List<String> mark(LlvmFunction function) {
        // Each is keyed by a label: the start of a loop, and where its last block leaves it.
        Map<String, Position> headers = new HashMap<>();
        Set<String> exits = new HashSet<>();
        Set<String> seen = new HashSet<>();
        for (String line : function.body()) {
            if (LlvmFunction.isLabel(line)) {
                seen.add(label(line));
            } else if (line.contains("!llvm.loop") && line.startsWith("  br ")) {
                Instruction latch = module.instruction(line);
                String header = latch.labels().stream()
                        .filter(seen::contains)
                        .reduce((first, second) -> later(function, first, second))
                        .orElse(latch.labels().getFirst());
                headers.put(header, Positions.of(latch.location()).inUserCode());
                latch.labels().stream().filter(target -> !target.equals(header)).forEach(exits::add);
            }
        }
        List<String> lines = new ArrayList<>();
        boolean left = false;
        boolean unannounced = forSulong && function.name().equals("@main");
        for (String line : function.lines()) {
            left = LlvmFunction.isLabel(line) ? exits.contains(label(line)) && !headers.containsKey(label(line)) : left;
            if (LlvmFunction.isInstruction(line) && !line.contains(" = phi ") && !line.contains(" = landingpad ")) {
                if (unannounced) {
                    lines.add("  call void @" + FUNCTION + "(ptr " + VARIABLE + ")");
                    unannounced = false;
                }
                if ((left || (!forSulong && line.contains(" @acc_")))
                        && line.contains("!dbg ")
                        && !lines.getLast().contains("musttail ")) {
                    left = !store(
                            Positions.of(module.instruction(line).location()).inUserCode(), lines);
                }
                if (line.startsWith("  br ") && !line.contains("!llvm.loop") && !headers.isEmpty()) {
                    module.instruction(line).labels().stream()
                            .filter(headers::containsKey)
                            .findFirst()
                            .ifPresent(header -> store(Objects.requireNonNull(headers.get(header)), lines));
                }
            }
            lines.add(line);
        }
        return lines;
    }

    /** Of two blocks before a loop's last, the nearer is the loop's own. */
    private static String later(LlvmFunction function, String first, String second) {
        return function.body().stream()
                .filter(LlvmFunction::isLabel)
                .map(MarkedLoops::label)
                .filter(label -> label.equals(first) || label.equals(second))
                .toList()
                .getLast();
    }

    private boolean store(Position position, List<String> lines) {
        if (!PlaceNames.isUsers(position)) {
            return false;
        }
        // Graal would drop a store that nothing reads.
        lines.add("  store " + (forSulong ? "volatile " : "") + "ptr " + places.of(position) + ", ptr " + VARIABLE
                + ", align 8");
        return true;
    }

    private static String label(String line) {
        return "%" + line.replaceFirst(":(\\s*;.*)?$", "");
    }
}
