package org.accrun.tests;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Notation;

/**
 * A source file, or a folder that holds {@code main.c}, {@code main.cpp} or {@code main.f90} and further sources.
 *
 * @param name its path under the root without the extension, such as {@code data/update}
 * @param sources relative to the root, the main file first
 */
record TestProgram(Path root, String name, List<String> sources) {
    private static final Pattern SETTING = Pattern.compile("(?://|!) test(?:\\(([^)]*)\\))?: *(\\S+) *(.*)");

    /** One line {@code // test: key value}. */
    record Setting(String key, String value) {
        List<String> words() {
            return value.isEmpty() ? List.of() : List.of(value.split(" +"));
        }
    }

    static List<TestProgram> under(Path root) throws IOException {
        List<TestProgram> programs = new ArrayList<>();
        collect(root, root, programs);
        return programs;
    }

    /** The settings that apply on a device, which is named by its kind or by its memory. */
    List<Setting> settings(TestDevice device) throws IOException {
        List<Setting> settings = new ArrayList<>();
        Matcher line = SETTING.matcher(
                new String(Files.readAllBytes(root.resolve(sources.getFirst())), StandardCharsets.UTF_8));
        while (line.find()) {
            if (line.group(1) == null
                    || Arrays.stream(line.group(1).split(", *")).anyMatch(device::isNamedBy)) {
                settings.add(new Setting(line.group(2), line.group(3).strip()));
            }
        }
        return settings;
    }

    /** The words of all the settings that have this key. */
    List<String> words(String key, TestDevice device) throws IOException {
        return settings(device).stream()
                .filter(s -> s.key().equals(key))
                .flatMap(s -> s.words().stream())
                .toList();
    }

    Map<String, String> environment(TestDevice device) throws IOException {
        return words("env", device).stream()
                .map(word -> word.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    /** A program that names devices is no test on the others. */
    boolean isFor(TestDevice device) throws IOException {
        List<String> named = words("devices", device);
        return named.isEmpty() || named.stream().anyMatch(device::isNamedBy);
    }

    String expectedOutput(TestDevice device) throws IOException {
        Optional<Path> file = beside(".native.out")
                .filter(_ -> device.host() == TestHost.NATIVE)
                .or(() -> beside("." + device.memory() + ".out"))
                .or(() -> beside(".out"));
        return file.isPresent() ? Files.readString(file.get()) : "";
    }

    /** The file with this ending next to the program or, for a folder, next to its main file. */
    Optional<Path> beside(String ending) {
        return Stream.of(name, name + "/main")
                .map(stem -> root.resolve(stem + ending))
                .filter(Files::exists)
                .findFirst();
    }

    private static void collect(Path root, Path folder, List<TestProgram> programs) throws IOException {
        List<Path> entries;
        try (Stream<Path> listed = Files.list(folder)) {
            entries = listed.sorted(
                            Comparator.comparing((Path path) -> !isMain(path)).thenComparing(path -> path))
                    .toList();
        }
        List<String> sources = entries.stream()
                .map(path -> root.relativize(path).toString())
                .filter(file -> file.endsWith(".c") || file.endsWith(".cpp") || Notation.isFortranSource(file))
                .toList();
        if (entries.stream().anyMatch(TestProgram::isMain)) {
            programs.add(new TestProgram(root, root.relativize(folder).toString(), sources));
            return;
        }
        for (String source : sources) {
            programs.add(new TestProgram(root, source.substring(0, source.lastIndexOf('.')), List.of(source)));
        }
        for (Path entry : entries) {
            if (Files.isDirectory(entry)) {
                collect(root, entry, programs);
            }
        }
    }

    private static boolean isMain(Path path) {
        return path.endsWith("main.c") || path.endsWith("main.cpp") || path.endsWith("main.f90");
    }
}
