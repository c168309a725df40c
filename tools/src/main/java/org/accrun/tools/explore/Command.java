package org.accrun.tools.explore;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.Table;

/** The commands of the prompt. */
public enum Command {
    RUN("[DEVICE]", "Run the program, and keep its profile."),
    REGIONS("", "List the regions of the last run by cost."),
    PROFILE("", "Show all of the last run's profile, with advice."),
    SHOW("[LINE|FILE|FUNCTION]", "Show the source of that part, or of all, with verdicts and times."),
    CAPTURE(
            "[LINE [N]]",
            "Run to the first or Nth launch of a region, by default the dearest, and keep it with its data."),
    REPLAY(
            "[DEVICE] [SETTING...]",
            "Run the captured launch, and show its time and results beside the earlier replays."),
    SWEEP("NAME [VALUE...]", "Replay with each value of vector, tile, collapse, order or device, and chart the times."),
    TUNE("[DEVICE]", "Try accrun's own rival schedules, vector lengths and loop orders."),
    PATCH("[FILE]", "Show the fastest right replay as a change to the directive, or write that to a file."),
    SAVE("", "Have later runs on that device use the fastest right replay's schedule."),
    FORGET("", "Undo save for the loop and device of the last replay."),
    HELP("", "Show this list."),
    QUIT("", "Leave. So does Ctrl-D.");

    private final String arguments;
    private final String purpose;

    Command(String arguments, String purpose) {
        this.arguments = arguments;
        this.purpose = purpose;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Optional<Command> named(String word) {
        return word.equals("exit")
                ? Optional.of(QUIT)
                : Stream.of(values())
                        .filter(command -> command.word().equals(word))
                        .findFirst();
    }

    /** Refuses more arguments than the command takes. */
    void check(List<String> given) {
        if (!arguments.contains("...") && given.size() > (arguments.isEmpty() ? 0 : arguments.split(" ", 0).length)) {
            throw Failure.program(Position.UNKNOWN, "use: " + (word() + " " + arguments).strip());
        }
    }

    static String help() {
        Table commands = new Table(2, "Command", "");
        Stream.of(values()).forEach(command -> commands.add(command.word() + " " + command.arguments, command.purpose));
        Table settings = new Table(2, "Setting", "");
        settings.add("vector=128", "The threads in a group.");
        settings.add("tile=32x4", "The iterations that a group takes of each loop, innermost first.");
        settings.add("collapse=1", "How many of the outermost loops are spread over threads.");
        settings.add("order=i,j", "The order of those loops, outermost first.");
        settings.add("rival=2", "Another of accrun's own schedules.");
        settings.add("loop=LINE", "The loop that settings are for, if the region has several.");
        return commands.text() + "\n" + settings.text()
                + "\nAn edited source is reloaded by the next command. Ctrl-C stops a command.";
    }
}
