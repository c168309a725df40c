package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Starts loads together, ahead of the arithmetic and the stores between them. A GPU's thread runs in order, so it would
 * otherwise wait for each in turn. Addresses should be {@link ExpandAddresses expanded}.
 */
public final class HoistLoads {
    private final Locations locations;
    private final int mostBytes;
    private final Names names;
    private final List<Stmt> out = new ArrayList<>();

    /** What stands between the loads that start together and the statement at hand. */
    private final List<Stmt> passed = new ArrayList<>();

    private final List<Locations.Location> stores = new ArrayList<>();
    private final Set<Var> assigned = new HashSet<>();
    private int bytes;

    private HoistLoads(Locations locations, int mostBytes, Names names) {
        this.locations = locations;
        this.mostBytes = mostBytes;
        this.names = names;
    }

    /** {@code mostBytes} of registers may wait for loads at a time. */
    public static List<Stmt> run(List<Stmt> body, Locations locations, int mostBytes, Names names) {
        HoistLoads pass = new HoistLoads(locations, mostBytes, names);
        body.forEach(pass::statement);
        pass.startAgain();
        return pass.out;
    }

    private void statement(Stmt stmt) {
        if (stmt instanceof Stmt.Assign load && locations.at(stmt) instanceof Locations.Location location) {
            if (bytes == 0 || bytes >= mostBytes || (stores.isEmpty() && !mayPass(location))) {
                startAgain();
            }
            bytes += Math.max(4, location.type().bytes());
            passed.add(
                    mayPass(location)
                            ? Stmts.assign(
                                    load.target(), names.define(load.target().name(), load.value(), out))
                            : stmt);
            assigned.add(load.target());
            return;
        }
        Locations.Effects effects = locations.effects(stmt);
        passed.add(Trees.mapBodies(stmt, inner -> run(inner, locations, mostBytes, names)));
        stores.addAll(effects.stores());
        assigned.addAll(effects.assigned());
        if (effects.fence() || Trees.any(List.of(stmt), Stmts::isLoop)) {
            startAgain();
        }
    }

    private boolean mayPass(Locations.Location location) {
        return !location.reads(assigned) && !locations.mayMeet(location, stores);
    }

    private void startAgain() {
        out.addAll(passed);
        passed.clear();
        stores.clear();
        assigned.clear();
        bytes = 0;
    }
}
