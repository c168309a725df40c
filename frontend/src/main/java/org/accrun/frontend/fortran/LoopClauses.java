package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.frontend.mlir.MlirScanner;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** The clauses of an {@code acc.loop} that shape it. Of those after {@code device_type} it takes NVIDIA's, apart from the mode. */
final class LoopClauses {
    private static final List<String> MODES = List.of("seq", "auto", "independent");

    /** Tells the lifter that a loop without this number is not the marked one. */
    private static final String NUMBERED = "numbered";

    private final Operation loop;

    LoopClauses(Operation loop) {
        this.loop = loop;
    }

    /** How many loops it covers. */
    int depth() {
        int collapse = chosen("collapseDeviceType");
        return Math.max(
                Math.max(1, tile().size()),
                collapse < 0 ? 1 : Integer.parseInt(loop.list("collapse").get(collapse)));
    }

    boolean isSequential() {
        return modes().values().stream().allMatch("seq"::equals);
    }

    void mark(FirCode code, int id, int depth) {
        List<String> words = new ArrayList<>();
        Map<String, String> modes = modes();
        words.add(modes.getOrDefault("nvidia", modes.getOrDefault("*", "")));
        Map.of("gang", "gangOperands", "worker", "workerNumOperands", "vector", "vectorOperands")
                .forEach((level, stem) -> {
                    if (chosen(level) >= 0 || chosen(stem + "DeviceType") >= 0) {
                        words.add(level);
                    }
                });
        Collections.sort(words);
        if (Set.copyOf(modes.values()).size() > 1) {
            modes.forEach((type, mode) -> words.add(type + "=" + mode));
        }
        mark(code, id, gangDimension(), depth, tile(), String.join(" ", words));
    }

    static void markIndependent(FirCode code, int id, int depth) {
        mark(code, id, 1, depth, List.of(), "independent");
    }

    private static void mark(FirCode code, int id, long gangDimension, int depth, List<Long> tile, String words) {
        if (gangDimension > 1 || depth > 1 || !tile.isEmpty()) {
            List<SsaValue> shape = new ArrayList<>(
                    List.of(code.i32(id), code.i32(gangDimension), code.i32(depth), code.i32(tile.size())));
            tile.forEach(size -> shape.add(code.i32(size)));
            code.call("__accrun_loop_shape", null, shape, 4);
        }
        code.call("__accrun_loop", null, code.i32(id), code.string(words + " " + NUMBERED));
    }

    /**
     * The mode on each type of device that is named, and last on {@code *}. flang writes {@code independent} also where a
     * {@code parallel} construct only implies it, and such a loop is still checked for races.
     */
    private Map<String, String> modes() {
        Map<String, String> modes = new LinkedHashMap<>();
        for (String mode : MODES) {
            String word = mode.equals("independent") && !loop.has(WrittenClauses.INDEPENDENT) ? "unspecified" : mode;
            loop.list(mode.equals("auto") ? "auto_" : mode)
                    .forEach(type -> modes.putIfAbsent(DirectiveCall.deviceName(type), word));
        }
        String general = Objects.requireNonNullElse(modes.remove("none"), "unspecified");
        modes.put("*", Objects.requireNonNullElse(modes.remove("*"), general));
        return modes;
    }

    private List<Long> tile() {
        int chosen = chosen("tileOperandsDeviceType");
        List<Integer> sizes =
                loop.list("tileOperandsSegments").stream().map(Integer::valueOf).toList();
        return chosen < 0
                ? List.of()
                : loop.segments().get(6).stream()
                        .skip(sizes.stream()
                                .limit(chosen)
                                .mapToInt(Integer::intValue)
                                .sum())
                        .limit(sizes.get(chosen))
                        .map(size -> Math.max(0, size.constant().orElse(0)))
                        .toList();
    }

    private long gangDimension() {
        int at = loop.list("gangOperandsArgType").stream()
                .map(MlirScanner::word)
                .toList()
                .indexOf("Dim");
        return at < 0 ? 1 : loop.segments().get(3).get(at).constant().orElse(1);
    }

    /** The index in a list of device types whose clause counts, or -1. */
    private int chosen(String attribute) {
        List<String> types =
                loop.list(attribute).stream().map(DirectiveCall::deviceName).toList();
        return Stream.of("nvidia", "*", "none")
                .map(types::indexOf)
                .filter(index -> index >= 0)
                .findFirst()
                .orElse(-1);
    }
}
