package org.accrun.tests;

import com.google.gson.Gson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.tests.TestProgram.Setting;

/** Compares one run of a program with what the program's settings and files say. */
final class Expectations {
    private static final Pattern MESSAGE =
            Pattern.compile("(?m)^[^:\n]*(?::(\\d+))?(?::\\d+)?: (?:fatal )?(error|warning|note): (.*)$");

    private record Message(String severity, String line, String text) {}

    private record Report(List<RegionEntry> regions, List<TransferEntry> transfers) {}

    private record TransferEntry(String variable, String direction, long count, long bytes) {}

    private record RegionEntry(int line, String construct, Map<String, Long> launches, List<LoopEntry> loops) {}

    private record LoopEntry(int line, boolean parallel, String reason) {}

    private final TestProgram program;
    private final TestDevice device;
    private final Outcome outcome;
    private final List<RegionEntry> regions;
    private final List<TransferEntry> transfers;
    private final List<Message> messages = new ArrayList<>();
    private final Set<Message> expectedMessages = new HashSet<>();
    private final List<String> problems = new ArrayList<>();

    private Expectations(TestProgram program, TestDevice device, Outcome outcome, String report) {
        this.program = program;
        this.device = device;
        this.outcome = outcome;
        Report parsed = new Gson().fromJson(report, Report.class);
        if (parsed == null || parsed.regions() == null) {
            problems.add("no report was written");
            regions = List.of();
        } else {
            regions = parsed.regions();
        }
        transfers = parsed == null || parsed.transfers() == null ? List.of() : parsed.transfers();
        for (Matcher found = MESSAGE.matcher(outcome.errors()); found.find(); ) {
            messages.add(new Message(found.group(2), Objects.requireNonNullElse(found.group(1), "0"), found.group(3)));
        }
    }

    /** What is wrong with the run, a line each. */
    static List<String> check(TestProgram program, TestDevice device, Outcome outcome, String report)
            throws IOException {
        Expectations expectations = new Expectations(program, device, outcome, report);
        expectations.checkAll();
        return expectations.problems;
    }

    private void checkAll() throws IOException {
        checkStatus();
        checkOutput(program.expectedOutput(device));
        program.settings(device).forEach(this::checkSetting);
        for (Message message : messages) {
            require(
                    message.severity().equals("note") || expectedMessages.contains(message),
                    "unexpected " + message.severity() + ": " + message.text());
        }
        checkFallbacks(program.words("fallback", device));
    }

    private void checkStatus() throws IOException {
        String implied = program.words("error", device).isEmpty() ? "0" : "nonzero";
        String expected = program.words("status", device).stream().findFirst().orElse(implied);
        boolean met =
                expected.equals("nonzero") ? outcome.status() != 0 : expected.equals(String.valueOf(outcome.status()));
        require(met, "the status is " + outcome.status() + ", not " + expected);
    }

    private void checkOutput(String expected) {
        String[] wanted = expected.split("\n", -1);
        String[] got = outcome.output().split("\n", -1);
        int line = Arrays.mismatch(wanted, got);
        if (line >= 0) {
            problems.add(
                    "line " + (line + 1) + " of the output is " + quote(got, line) + ", not " + quote(wanted, line));
        }
    }

    private static String quote(String[] lines, int index) {
        return index < lines.length ? "`" + lines[index] + "`" : "the end";
    }

    private void checkSetting(Setting setting) {
        switch (setting.key()) {
            case "error", "warning", "note" -> checkMessage(setting);
            case "stderr" ->
                require(outcome.errors().contains(setting.value()), "standard error lacks `" + setting.value() + "`");
            case "parallel" -> setting.words().forEach(line -> checkLoop(Integer.parseInt(line), true));
            case "sequential" -> setting.words().forEach(line -> checkLoop(Integer.parseInt(line), false));
            case "moves" ->
                require(
                        transfers.stream().mapToLong(TransferEntry::bytes).sum()
                                <= Long.parseLong(setting.value()) << 10,
                        "more than " + setting.value() + " KiB were copied: " + transfers);
            case "args", "options", "env", "status", "fallback", "devices" -> {}
            default -> problems.add("`test: " + setting.key() + "` means nothing");
        }
    }

    private void checkMessage(Setting setting) {
        String[] lineAndText = setting.value().split(": *", 2);
        String text = lineAndText.length > 1 ? lineAndText[1] : "";
        List<Message> matching = messages.stream()
                .filter(m -> m.severity().equals(setting.key()) && m.text().contains(text))
                .filter(m -> lineAndText[0].equals("0") || lineAndText[0].equals(m.line()))
                .toList();
        require(!matching.isEmpty(), "missing " + setting.key() + " " + setting.value());
        expectedMessages.addAll(matching);
    }

    private void checkLoop(int line, boolean parallel) {
        if (device.kind().equals("host")) {
            return;
        }
        List<LoopEntry> loops = regions.stream()
                .flatMap(region -> region.loops().stream())
                .filter(loop -> loop.line() == line)
                .toList();
        require(
                !loops.isEmpty() && loops.stream().anyMatch(LoopEntry::parallel) == parallel,
                "the loop on line " + line + " is not reported as " + (parallel ? "parallel" : "sequential") + ": "
                        + loops);
    }

    /** An OpenMP loop runs on the CPU's cores whatever the device. */
    private void checkFallbacks(List<String> allowedLines) {
        for (RegionEntry region : regions) {
            boolean mayMove = allowedLines.contains(String.valueOf(region.line()))
                    || region.construct().startsWith("omp");
            boolean stayed = region.launches().keySet().stream().allMatch(device.kind()::equals);
            require(mayMove || stayed, "the region on line " + region.line() + " ran on " + region.launches());
        }
    }

    private void require(boolean met, String problem) {
        if (!met) {
            problems.add(problem);
        }
    }
}
