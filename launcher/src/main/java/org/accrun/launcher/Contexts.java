package org.accrun.launcher;

import java.util.ArrayList;
import java.util.List;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Source;

/** Runs a program in a polyglot context of its own. */
final class Contexts {
    private Contexts() {}

    static Context.Builder builder(String device, List<String> programArguments) {
        return Context.newBuilder("openacc", "llvm")
                .allowAllAccess(true)
                .arguments("llvm", programArguments.toArray(String[]::new))
                // Sulong would refuse plain bitcode for x86_64-pc-linux-gnu, which differs from its own in name only.
                .option("llvm.verifyBitcode", "false")
                .option("log.llvm.BitcodeVerifier.level", "OFF")
                // With nothing to do, Truffle would compile after 25 calls, and the compiler's own warm-up then crowds
                // out all else.
                .option("engine.DynamicCompilationThresholdsMinNormalLoad", "0")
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
