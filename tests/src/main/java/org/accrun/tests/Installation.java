package org.accrun.tests;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code scripts/harness} reads too: which accrun is tested, and where its programs lie compiled. */
final class Installation {
    @Option(
            names = "--dist",
            paramLabel = "DIR",
            description = "An unpacked distribution, in place of the checkout's build.")
    Path home = Path.of("target/accrun");

    @Option(
            names = "--bitcode",
            paramLabel = "DIR",
            description = "The folder of the compiled programs. Running those needs no clang.")
    @Nullable
    Path bitcode;
}
