package org.accrun.launcher;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Source;

/** Runs a program in a polyglot context of its own. */
final class Contexts {
    /** The distribution for Windows has not. */
    private static final boolean HAS_GRAAL =
            ModuleLayer.boot().findModule("jdk.graal.compiler").isPresent();

    /** Graal's own warm-up takes seconds, so it waits for code that stays hot and cannot be JVM bytecode. */
    private static final Map<String, String> FOR_GRAAL = Map.of(
            "engine.DynamicCompilationThresholds", "false",
            "engine.FirstTierCompilationThreshold", "100000",
            "engine.LastTierCompilationThreshold", "200000");

    static {
        LateGraal.arrange();
    }

    private Contexts() {}

    /** Starts Truffle while the options are read. Whoever needs it waits for this class to be ready. */
    static final class Ahead implements Runnable {
        static void start() {
            Thread thread = new Thread(new Ahead(), "accrun-boot");
            thread.setDaemon(true);
            thread.start();
        }

        @Override
        public void run() {
            builder("", List.of());
        }
    }

    static Context.Builder builder(String device, List<String> programArguments) {
        return Context.newBuilder("openacc", "llvm")
                .allowAllAccess(true)
                .arguments("llvm", programArguments.toArray(String[]::new))
                // Sulong would refuse plain bitcode for x86_64-pc-linux-gnu, which differs from its own in name only.
                .option("llvm.verifyBitcode", "false")
                .option("log.llvm.BitcodeVerifier.level", "OFF")
                .options(HAS_GRAAL ? FOR_GRAAL : Map.of())
                .option("openacc.OwnsProcess", "true")
                .option("openacc.Device", device);
    }

    static Source source(List<String> files, CompilerFlags flags) {
        List<String> words = new ArrayList<>(files);
        words.addAll(flags.words());
        return Source.newBuilder("openacc", String.join("\0", words), files.getFirst())
                .mimeType("text/x-openacc-command-line")
                .buildLiteral();
    }

    /** Returns the exit status. */
    static int run(Context context, List<String> files, CompilerFlags flags) {
        try {
            return context.eval(source(files, flags)).execute().asInt();
        } catch (PolyglotException e) {
            if (!e.isExit()) {
                throw e;
            }
            return e.getExitStatus();
        }
    }
}
