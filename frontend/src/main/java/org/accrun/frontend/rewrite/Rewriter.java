package org.accrun.frontend.rewrite;

import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
/** Turns the directives of one preprocessed translation unit into code that clang compiles with {@code -fopenmp}. */
public final class Rewriter {
    private Rewriter() {}

    public static String rewrite(String preprocessed, boolean cplusplus, Consumer<Diagnostic> warnings) {
        return preprocessed;
    }
}
