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
    /** {@code main} first calls this with the variable's address, and the names of the files, one to a line. */
    public static final String FUNCTION = "__accrun_lines";

    /** The variable holds a file's index above this many bits of a line. */
    public static final int LINE_BITS = 32;

    private final LlvmModule module;
    private final List<String> files = new ArrayList<>();

    private MarkedLoops(LlvmModule module) {
        this.module = module;
    }

    public static LlvmModule insert(LlvmModule module) {
        MarkedLoops loops = new MarkedLoops(module);
        String text = module.print(loops::mark, (_, line) -> line);
        return new LlvmModule(text + "@__accrun_line = internal global i64 0\n"
                + ReportedAccesses.string("@__accrun_files", String.join("\n", loops.files))
                + "declare void @" + FUNCTION + "(ptr, ptr)\n");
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
        boolean unannounced = function.name().equals("@main");
        for (String line : function.lines()) {
            left = LlvmFunction.isLabel(line) ? exits.contains(label(line)) && !headers.containsKey(label(line)) : left;
            if (LlvmFunction.isInstruction(line) && !line.contains(" = phi ") && !line.contains(" = landingpad ")) {
                if (unannounced) {
                    lines.add("  call void @" + FUNCTION + "(ptr @__accrun_line, ptr @__accrun_files)");
                    unannounced = false;
                }
                if (left && line.contains("!dbg ")) {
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
        if (position.calledFrom(Position.UNKNOWN).inUserCode().line() == 0) {
            return false;
        }
        if (!files.contains(position.file())) {
            files.add(position.file());
        }
        lines.add("  store volatile i64 " + ((long) files.indexOf(position.file()) << LINE_BITS | position.line())
                + ", ptr @__accrun_line, align 8");
        return true;
    }

    private static String label(String line) {
        return "%" + line.replaceFirst(":(\\s*;.*)?$", "");
    }
}
