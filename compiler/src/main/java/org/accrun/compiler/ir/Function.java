package org.accrun.compiler.ir;

import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/**
 * A function that regions may call.
 *
 * @param name its symbol
 * @param sourceName what the user calls it
 * @param result null when it returns nothing
 */
public record Function(
        String name,
        String sourceName,
        Position position,
        List<Var> parameters,
        @Nullable Type result,
        List<Stmt> body) {
    public Function withBody(List<Stmt> replacement) {
        return new Function(name, sourceName, position, parameters, result, replacement);
    }
}
