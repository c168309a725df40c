package org.accrun.launcher;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code accrun completion}. */
@Command(
        name = "completion",
        description = "Print the script that completes accrun's words in bash.",
        footerHeading = "%nExamples:%n",
        footer = "  source <(accrun completion)")
final class CompletionCommand implements Runnable {
    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    HelpOption help = new HelpOption();

    @Override
    public void run() {
        System.out.print(
                AutoComplete.bash("accrun", Objects.requireNonNull(spec).root().commandLine()));
    }
}
