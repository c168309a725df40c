package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Gives each loop that a {@code collapse} or {@code tile} clause covers the directive of the outermost. */
public final class SpreadCollapse {
    private SpreadCollapse() {}

    public static List<Stmt> run(List<Stmt> body, Set<Var> results, Names names) {
        return spread(body, null);
    }

    private static List<Stmt> spread(List<Stmt> body, @Nullable LoopDirective inherited) {
        // With `force`, other loops may stand beside the covered one, which cannot be told from them.
        LoopDirective offered = body.stream()
                                .filter(stmt -> Trees.any(List.of(stmt), Stmts::isLoop))
                                .count()
                        == 1
                ? inherited
                : null;
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            if (!Stmts.isLoop(stmt)) {
                out.add(Trees.mapBodies(stmt, inner -> spread(inner, offered)));
                continue;
            }
            LoopDirective own = Stmts.source(stmt).directive();
            LoopDirective d = own != null ? own : offered;
            LoopDirective next = d == null || d.collapse() <= 1
                    ? null
                    : new LoopDirective(
                            d.mode(),
                            d.levels(),
                            d.gangDimension(),
                            d.collapse() - 1,
                            List.of(),
                            List.of(),
                            d.deviceModes());
            LoopDirective single = d == null
                    ? null
                    : new LoopDirective(
                            d.mode(), d.levels(), d.gangDimension(), 1, d.tile(), d.reductions(), d.deviceModes());
            out.add(Trees.mapBodies(
                    Trees.mapSource(stmt, source -> new LoopSource(source.position(), single)),
                    inner -> spread(inner, next)));
        }
        return out;
    }
}
