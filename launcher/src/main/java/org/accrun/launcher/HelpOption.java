package org.accrun.launcher;

import picocli.CommandLine.Option;

/** {@code --help}, for the commands that have no version of their own. */
public final class HelpOption {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help message and exit.")
    boolean requested;
}
