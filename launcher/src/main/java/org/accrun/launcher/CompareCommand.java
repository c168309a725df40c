package org.accrun.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.view.Comparison;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code accrun compare}. */
@Command(
        name = "compare",
        description = "Show how two runs differ, region by region.",
        footerHeading = "%nExample:%n",
        footer = "  accrun compare old.json new.json")
final class CompareCommand implements Runnable {
    @Parameters(paramLabel = "REPORT", arity = "2", description = "What --report wrote before a change, and after it.")
    private List<Path> reports = new ArrayList<>();

    @Mixin
    HelpOption help = new HelpOption();

    @Override
    public void run() {
        if (reports.size() > 2) {
            throw Failure.program(Position.UNKNOWN, "compare takes two reports");
        }
        System.out.print(Comparison.of(reports.getFirst(), reports.getLast()));
    }
}
