package org.accrun.launcher;

import java.util.List;
import org.accrun.frontend.toolchain.Words;
import org.accrun.tools.run.Settings;

/** The options of a native program, whose command line is its own. */
public final class LinkedOptions {
    static final String VARIABLE = "ACCRUN_OPTIONS";

    private final Settings settings;
    private final boolean managed;

    /** {@code target} and {@code fastMath} are what the program was built for. */
    public LinkedOptions(String target, boolean fastMath) {
        RunCommand command = new RunCommand(List.of(), false);
        List<String> words = Words.split(System.getenv().getOrDefault(VARIABLE, ""));
        this.managed = !words.isEmpty() && command.takeOptions(words).options().managed();
        this.settings = command.settings(target, fastMath);
    }

    public Settings settings() {
        return settings;
    }

    public boolean isManaged() {
        return managed;
    }
}
