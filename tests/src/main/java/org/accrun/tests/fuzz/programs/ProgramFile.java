package org.accrun.tests.fuzz.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.tests.TestDevice;
import org.accrun.tests.fuzz.Run;
import org.accrun.tests.fuzz.SourceText;

/** Programs as the functions of one source file. Its files are NAME.cpp, NAME.bc, NAME.separate.out and NAME.shared.out. */
final class ProgramFile {
    private static final Pattern REGION = Pattern.compile("\\bregion_\\w+");

    /** A program that went wrong, by its index. */
    record Fault(int index, String details) {}

    private final Path stem;
    private final List<Program> programs;
    private Path compiled;

    ProgramFile(Path stem, List<Program> programs) throws IOException {
        this.stem = stem;
        this.programs = programs;
        this.compiled = source();
        Files.writeString(source(), text());
        Files.write(
                file(".separate.out"),
                programs.stream().map(program -> program.output(false)).toList());
        Files.write(
                file(".shared.out"),
                programs.stream().map(program -> program.output(true)).toList());
    }

    Path source() {
        return file(".cpp");
    }

    /** With {@code linked}, it makes the native program NAME.native in place of the bitcode. */
    Run compile(Path accrun, boolean linked) throws IOException, InterruptedException {
        compiled = file(linked ? ".native" : ".bc");
        return Run.of(
                accrun, List.of(linked ? "c++" : "compile", "-o", compiled.toString(), source().toString()), "", stem);
    }

    /** Runs every program, starting again after one that stops the run. Options may be the compiler's, so they need the source. */
    List<Fault> check(Path accrun, String device, List<String> options) throws IOException, InterruptedException {
        boolean shared = new TestDevice(device).sharesMemory();
        List<Fault> faults = new ArrayList<>();
        for (int next = 0; next < programs.size(); ) {
            List<String> arguments = new ArrayList<>(options);
            arguments.addAll(List.of(
                    "--device=" + device,
                    (options.isEmpty() || compiled.equals(file(".native")) ? compiled : source()).toString(),
                    "--",
                    Integer.toString(next)));
            Run run = Run.of(accrun, arguments, "", stem);
            for (String line :
                    run.lines().stream().limit(programs.size() - next).toList()) {
                if (!line.equals(programs.get(next).output(shared))) {
                    faults.add(new Fault(next, programs.get(next).difference(line, shared)));
                }
                next++;
            }
            if (!run.succeeded() || next < programs.size()) {
                faults.add(new Fault(Math.min(next++, programs.size() - 1), run.errors()));
            }
        }
        return faults;
    }

    void delete() throws IOException {
        for (String ending : List.of(".cpp", ".bc", ".native", ".separate.out", ".shared.out")) {
            Files.deleteIfExists(file(ending));
        }
    }

    /** It runs the programs from the one whose index is its argument. */
    private String text() {
        StringBuilder functions = new StringBuilder();
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < programs.size(); i++) {
            functions
                    .append('\n')
                    .append(SourceText.indented("APART void program_%d() {\n%s}"
                            .formatted(i, programs.get(i).text())));
            calls.append("    if (first <= %d) program_%1$d(), finish(%d);\n"
                    .formatted(i, programs.get(i).seed()));
        }
        return SourceText.resource(ProgramFile.class, "prelude.cpp") + "\n" + regionsUsedBy(functions) + functions
                + "\nint main(int argc, char **argv) {\n    int first = argc > 1 ? atoi(argv[1]) : 0;\n" + calls
                + "    worker.close();\n}\n";
    }

    /** Each region is a paragraph of the resource. */
    private static String regionsUsedBy(CharSequence functions) {
        Set<String> used =
                REGION.matcher(functions).results().map(MatchResult::group).collect(Collectors.toSet());
        return Stream.of(SourceText.resource(ProgramFile.class, "regions.cpp").split("\n\n", -1))
                .filter(paragraph -> REGION.matcher(paragraph).results().allMatch(name -> used.contains(name.group())))
                .map(paragraph -> paragraph.strip() + "\n")
                .collect(Collectors.joining("\n"));
    }

    private Path file(String ending) {
        return Path.of(stem + ending);
    }
}
