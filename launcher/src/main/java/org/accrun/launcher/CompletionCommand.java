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
    private static final String PREVIOUS_WORD = "local prev_word=${COMP_WORDS[COMP_CWORD-1]}";

    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    HelpOption help = new HelpOption();

    @Override
    public void run() {
        String script =
                AutoComplete.bash("accrun", Objects.requireNonNull(spec).root().commandLine());
        System.out.print(script
                // Where picocli has nothing to offer, bash offers files.
                .replace("compopt +o default", "compopt -o default")
                // bash makes three words of --device=cuda.
                .replace(
                        PREVIOUS_WORD,
                        PREVIOUS_WORD + "\n  [[ $prev_word == = ]] && prev_word=${COMP_WORDS[COMP_CWORD-2]}")
                .replace("curr_word=${COMP_WORDS[COMP_CWORD]}", "curr_word=${COMP_WORDS[COMP_CWORD]#=}"));
    }
}
