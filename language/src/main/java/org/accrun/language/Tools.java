package org.accrun.language;

import com.oracle.truffle.api.TruffleLanguage.Env;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.ProgramFile;
import org.accrun.language.sulong.CallSites;
import org.accrun.runtime.AccRuntime;
import org.accrun.tools.check.Checker;

/** Sets the tools that the options ask for to follow a run. */
final class Tools {
    private final Env env;

    Tools(Env env) {
        this.env = env;
    }

    boolean checks() {
        return env.getOptions().get(OpenAccOptions.Check) > 0;
    }

    void attach(AccRuntime runtime, ProgramFile file, List<Path> inputs, Consumer<Diagnostic> user) {
        if (checks()) {
            runtime.observe(run -> new Checker(
                    run, file::program, CallSites::current, env.getOptions().get(OpenAccOptions.Check)));
            if (file.path().equals(inputs.getFirst()) && !file.isPlain()) {
                user.accept(Diagnostic.note(
                        new Position(file.path().toString(), 0, 0),
                        "--check sees the host's own reads and writes only when it is given the sources"));
            }
        }
    }
}
