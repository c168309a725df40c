package org.accrun.runtime.execution;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.runtime.driver.KernelCache;
import org.accrun.runtime.launch.Precedent;
import org.accrun.runtime.selection.RuntimeOptions;

/**
 * What the launches of a program's last run had to wait for, as an entry among the kernels. It has a line for each region.
 * It is only a forecast, so an edit of the program makes it less useful, but never wrong.
 */
final class PrecedentFile {
    private final KernelCache cache;
    private final String key;
    private final Map<String, String> lines = new HashMap<>();

    PrecedentFile(Program program, RuntimeOptions options) {
        this.cache = new KernelCache(options.cacheDirectory(), "precedents 1");
        this.key = program.regions().stream()
                .map(region -> region.position().file())
                .distinct()
                .collect(Collectors.joining("\n"));
        new String(cache.find(key).orElse(new byte[0]), StandardCharsets.UTF_8)
                .lines()
                .forEach(line ->
                        lines.put(line.substring(0, line.indexOf('\t')), line.substring(line.indexOf('\t') + 1)));
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    List<Precedent> of(Region region, int index) {
        return lines.get(name(region, index)) instanceof String line
                ? java.util.Arrays.stream(line.split("\t", -1))
                        .map(Precedent::parse)
                        .toList()
                : List.of();
    }

    /** Replaces all that it holds, by the regions' indexes. */
    void write(Program program, Map<Integer, List<Precedent>> precedents) {
        Map<String, String> next = new HashMap<>();
        precedents.forEach((index, own) -> next.put(
                name(program.regions().get(index), index),
                own.stream().map(Precedent::toString).collect(Collectors.joining("\t"))));
        if (!next.equals(lines)) {
            cache.store(
                    key,
                    () -> next.entrySet().stream()
                            .map(line -> line.getKey() + "\t" + line.getValue() + "\n")
                            .collect(Collectors.joining())
                            .getBytes(StandardCharsets.UTF_8));
        }
    }

    private static String name(Region region, int index) {
        return index + " " + region.captures().size();
    }
}
