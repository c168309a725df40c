package org.accrun.frontend.driver;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.accrun.frontend.object.HostSide;

/** What GNU ld's map and table of cross references say of a link. */
final class LinkMap {
    private static final Pattern SHARED = Pattern.compile("\\.so(\\.[\\d.]+)?$");

    /** What the toolchain adds to a link. */
    private static final Pattern SYSTEM =
            Pattern.compile("/([Sg]?crt\\w+\\.o|lib(gcc|c_nonshared|clang_rt\\.[^/]*)\\.a\\(.*\\))$");

    private final List<Path> sharedLibraries = new ArrayList<>();

    /** The objects that name each symbol. One that defines it comes first. */
    private final Map<String, List<String>> files = new HashMap<>();

    private final Set<String> natives = new HashSet<>();
    private final List<String> symbols = new ArrayList<>();

    /** The symbols that the linker itself defines stand under the name of its {@code output}. */
    LinkMap(String map, Path output) {
        int table = map.lastIndexOf("\nCross Reference Table\n");
        map.substring(0, table)
                .lines()
                .filter(line -> line.startsWith("LOAD ") && SHARED.matcher(line).find())
                .forEach(line -> sharedLibraries.add(Path.of(line.substring("LOAD ".length()))));
        List<String> naming = new ArrayList<>();
        for (String line : map.substring(table).lines().skip(4).toList()) {
            int blank = line.indexOf(' ');
            if (blank > 0) {
                naming = files.computeIfAbsent(line.substring(0, blank), _ -> new ArrayList<>());
            }
            naming.add(line.substring(blank + 1).strip());
        }
        Set<String> ours = new HashSet<>(files.getOrDefault(HostSide.MARK, List.of()));
        files.values().forEach(natives::addAll);
        natives.removeIf(file -> ours.contains(file)
                || file.equals(output.toString())
                || SHARED.matcher(file).find()
                || SYSTEM.matcher(file).find());
        ours.addAll(natives);
        files.forEach((symbol, users) -> {
            if (!Collections.disjoint(ours, users)) {
                symbols.add(symbol);
            }
        });
    }

    /** Those that the linker read, whether or not the output needs them. */
    List<Path> sharedLibraries() {
        return sharedLibraries;
    }

    boolean isUsedNatively(String symbol) {
        return files.getOrDefault(symbol, List.of()).stream().anyMatch(this::isNativeObject);
    }

    boolean isDefinedNatively(String symbol) {
        return files.containsKey(symbol) && isNativeObject(files.get(symbol).getFirst());
    }

    /** Whether a file other than {@code definer} names the symbol. */
    boolean isUsedBeside(String symbol, Path definer) {
        return files.getOrDefault(symbol, List.of()).stream().anyMatch(file -> !file.equals(definer.toString()));
    }

    /** Those that the objects define or use. */
    List<String> symbols() {
        return symbols;
    }

    /** The objects of other compilers. */
    List<String> nativeObjects() {
        return natives.stream().sorted().toList();
    }

    private boolean isNativeObject(String file) {
        return natives.contains(file);
    }
}
