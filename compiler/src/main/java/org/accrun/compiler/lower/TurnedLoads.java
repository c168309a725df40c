package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.add;
import static org.accrun.compiler.ir.Exprs.and;
import static org.accrun.compiler.ir.Exprs.binary;
import static org.accrun.compiler.ir.Exprs.element;
import static org.accrun.compiler.ir.Exprs.mul;
import static org.accrun.compiler.ir.Exprs.resize;
import static org.accrun.compiler.ir.Exprs.sub;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.schedule.Turnable;

/**
 * Passes the loads of a box that are contiguous along its second axis through the group's memory, so that both they and
 * the accesses along the first axis are coalesced. Cells beyond the band's edge are filled from the edge, and not used.
 */
final class TurnedLoads {
    private final BoxGrid boxes;
    private final Group group;
    private final Names names;
    private final BoxGrid.Side first;
    private final BoxGrid.Side second;
    private final List<Stmt> point = new ArrayList<>();
    private final List<Stmt> fetch = new ArrayList<>();
    private final List<Stmt> publish = new ArrayList<>();

    /** Takes a point whose addresses are expanded. Its loads that {@link Turnable} refuses stay as they are. */
    TurnedLoads(List<Stmt> original, Set<Access> accesses, BoxGrid boxes, Group group, Names names) {
        this.boxes = boxes;
        this.group = group;
        this.names = names;
        this.first = boxes.sides().get(0);
        this.second = boxes.sides().get(1);
        List<Expr.Load> turnable = Turnable.loads(original, accesses);
        Map<Expr.Load, Expr> staged = new HashMap<>();
        for (Stmt stmt : original) {
            point.add(
                    stmt instanceof Stmt.Assign(Var target, Expr.Load load) && turnable.contains(load)
                            ? Stmts.assign(target, staged.computeIfAbsent(load, this::stage))
                            : stmt);
        }
    }

    List<Stmt> point() {
        return point;
    }

    /** One box, of which {@code body} runs the points. {@code edge} does where a slant cuts it, beyond which may lie no memory. */
    List<Stmt> around(List<Stmt> body, List<Stmt> edge) {
        List<Stmt> out = new ArrayList<>();
        Expr whole = and(boxes.isTouched(), boxes.isWhollyInside());
        out.add(Stmts.when(whole, Stmts.concat(fetch, publish)));
        out.add(new Stmt.Barrier());
        out.add(new Stmt.If(whole, body, edge));
        out.add(new Stmt.Barrier());
        return out;
    }

    private Expr stage(Expr.Load load) {
        int run = second.axis().span();
        Var tile = group.array(load.access().name(), Turnable.tileBytes(first.axis(), second.axis(), load.type()));
        Expr column = binary(BinaryOp.AND, Group.THREAD, run - 1);
        for (int passed = 0; passed < first.axis().span(); passed += group.size() / run) {
            Expr row = add(binary(BinaryOp.UDIV, Group.THREAD, run), passed);
            Map<Var, Expr> indices = boxes.indices(0);
            indices.put(first.axis().index(), clamped(first, row));
            indices.put(second.axis().index(), clamped(second, column));
            Var value = names.define("", Exprs.substitute(load, indices), fetch);
            publish.add(Stmts.store(cell(tile, row, column, load.type()), value));
        }
        return Exprs.load(load.type(), cell(tile, within(first), within(second), load.type()));
    }

    private static Expr clamped(BoxGrid.Side side, Expr distance) {
        Expr at = binary(BinaryOp.SMIN, add(side.start(), distance), add(side.to(), -1));
        return resize(
                binary(BinaryOp.SMAX, at, side.from()), side.axis().index().type());
    }

    private static Expr within(BoxGrid.Side side) {
        return sub(resize(side.axis().index(), Type.I32), side.start());
    }

    /** A row has one cell more than it needs, so that a column lies in different banks. */
    private Expr cell(Var tile, Expr row, Expr column, Type type) {
        return element(tile, add(mul(row, second.axis().span() + 1), column), type.bytes());
    }
}
