package org.accrun.tests.fuzz;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Cases compiled as one program, with what {@code host} prints for each. Its files are NAME.c, NAME.bc and NAME.out. */
final class Batch {
    /** Regions this small would never reach multicore's vector code, and nothing runs long enough to repay optimising it. */
    private static final String JAVA_OPTIONS = "-Daccrun.vectorWarmUp=0 -Daccrun.anySchedule=1 -XX:TieredStopAtLevel=1"
            + " -Dpolyglot.engine.AllowExperimentalOptions=true -Dpolyglot.engine.Compilation=false";

    /** A case that went wrong, by its index. */
    record Fault(int index, String details, boolean stopped) {}

    /** Verdicts on loops, to show that the cases do exercise parallel code. */
    record Loops(int parallel, int all) {
        Loops plus(Loops other) {
            return new Loops(parallel + other.parallel, all + other.all);
        }
    }

    private final Path accrun;
    private final Path stem;
    private final List<Case> cases;
    private List<String> expected = List.of();
    private Loops loops = new Loops(0, 0);

    Batch(Path accrun, Path stem, List<Case> cases) {
        this.accrun = accrun;
        this.stem = stem;
        this.cases = cases;
    }

    /** Compiles the cases and runs them on the host. Returns the errors if either fails. */
    Optional<String> prepare() throws IOException, InterruptedException {
        delete();
        Files.writeString(file(".c"), Case.program(cases));
        Run run = execute("compile", "-o", file(".bc").toString(), file(".c").toString());
        if (run.succeeded()) {
            run = execute("--device=host", file(".bc").toString());
            expected = run.lines();
            Files.write(file(".out"), expected);
        }
        return run.succeeded() && expected.size() == cases.size() ? Optional.empty() : Optional.of(run.errors());
    }

    /** After {@link #prepare} has failed: the case that stopped the host, or nothing if the program did not compile. */
    OptionalInt stoppedAt() {
        return Files.exists(file(".out"))
                ? OptionalInt.of(Math.min(expected.size(), cases.size() - 1))
                : OptionalInt.empty();
    }

    /** Runs the cases from {@code first} on, up to one that stops the program. */
    List<Fault> check(String device, int first) throws IOException, InterruptedException {
        Run run = execute(
                "--device=" + device,
                "--report=" + file(".json"),
                file(".bc").toString(),
                "--",
                Integer.toString(first));
        List<Fault> faults = new ArrayList<>();
        int end = Math.min(cases.size(), first + run.lines().size());
        for (int i = first; i < end; i++) {
            if (!run.lines().get(i - first).equals(expected.get(i))) {
                faults.add(new Fault(i, "the result differs from the host's", false));
            }
        }
        if (!run.succeeded() || end < cases.size()) {
            faults.add(new Fault(Math.min(end, cases.size() - 1), run.errors(), true));
        }
        faults.addAll(readReport(device));
        return faults;
    }

    Loops loops() {
        return loops;
    }

    /** Counts the verdicts, and returns the regions that ran somewhere else. */
    private List<Fault> readReport(String device) throws IOException {
        if (!Files.exists(file(".json"))) {
            return List.of();
        }
        List<Fault> faults = new ArrayList<>();
        List<String> source = Files.readAllLines(file(".c"));
        for (JsonElement element : JsonParser.parseString(Files.readString(file(".json")))
                .getAsJsonObject()
                .getAsJsonArray("regions")) {
            JsonObject region = element.getAsJsonObject();
            if (!region.getAsJsonObject("launches").keySet().stream().allMatch(device::startsWith)) {
                long begun = source.stream()
                        .limit(region.get("line").getAsInt())
                        .filter(line -> line.startsWith("CASE case_"))
                        .count();
                faults.add(new Fault((int) begun - 1, "the region ran on another device", false));
            }
            region.getAsJsonArray("loops")
                    .forEach(loop -> loops = loops.plus(
                            new Loops(loop.getAsJsonObject().get("parallel").getAsBoolean() ? 1 : 0, 1)));
        }
        Files.delete(file(".json"));
        return faults;
    }

    void delete() throws IOException {
        for (String ending : List.of(".c", ".bc", ".out")) {
            Files.deleteIfExists(file(ending));
        }
    }

    private Run execute(String... arguments) throws IOException, InterruptedException {
        return Run.of(accrun, List.of(arguments), JAVA_OPTIONS, stem);
    }

    private Path file(String ending) {
        return Path.of(stem + ending);
    }
}
