package org.accrun.frontend.driver;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.accrun.frontend.elf.StandIns;

/** What GNU ld's map and table of cross references say of a link. */
final class LinkMap {
    private static final Pattern SHARED = Pattern.compile("\\.so(\\.[\\d.]+)?$");

    /** What the toolchain adds to every link. */
    private static final Pattern SYSTEM = Pattern.compile("/(S?crt\\w+\\.o|lib(gcc|c_nonshared)\\.a\\(.*\\))$");

    private final List<Path> sharedLibraries = new ArrayList<>();

    /** The objects that name each symbol. One that defines it comes first. */
    private final Map<String, List<String>> files = new HashMap<>();

    private final Set<String> ours;

    LinkMap(String map) {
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
        ours = new HashSet<>(files.getOrDefault(StandIns.MARK, List.of()));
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

    /** The symbols that native objects define or use. */
    List<String> nativeSymbols() {
        return files.keySet().stream().filter(this::isUsedNatively).toList();
    }

    private boolean isNativeObject(String file) {
        return !ours.contains(file)
                && !SHARED.matcher(file).find()
                && !SYSTEM.matcher(file).find();
    }
}
