package org.accrun.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.jspecify.annotations.Nullable;

/**
 * Where an OpenMP loop has to run. Unlike a compute region, it may hold any code at all.
 *
 * @param hostOnly the warning for a loop that holds something which only the host can run
 * @param team the loop asks for its thread, so it could tell if it were run on the host for being cold
 */
public record OpenMpNeeds(@Nullable Diagnostic hostOnly, boolean team) {
    public static final OpenMpNeeds NONE = new OpenMpNeeds(null, false);

    public static OpenMpNeeds of(PreparedRegion region) {
        List<Stmt> code = new ArrayList<>(region.body());
        List<String> causes = new ArrayList<>();
        for (Function function : region.functions()) {
            code.addAll(function.body());
            if (Trees.any(function.body(), Stmt.Allocate.class::isInstance)) {
                causes.add("the recursive function '" + function.sourceName() + "'" + at(function.position()));
            }
        }
        Trees.visit(code, stmt -> {
            if (stmt instanceof Stmt.Trap(String message, Position position)
                    && message.endsWith(Stmt.Trap.UNAVAILABLE)) {
                causes.add(message.substring(0, message.length() - Stmt.Trap.UNAVAILABLE.length()) + at(position));
            }
        });
        return new OpenMpNeeds(
                causes.isEmpty()
                        ? null
                        : Diagnostic.warning(
                                region.region().position(),
                                "this OpenMP loop runs on one thread, because of " + causes.getFirst()),
                Stmts.asksForItsThread(code));
    }

    private static String at(Position position) {
        Position own = position.inUserCode();
        return own.line() > 0 ? " at " + own.file() + ":" + own.line() : "";
    }
}
