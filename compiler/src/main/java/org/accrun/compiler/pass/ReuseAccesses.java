package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;

/**
 * Drops a load of what has just been loaded or stored, and a store that is overwritten unread. A device's compiler
 * cannot, since it knows less of which pointers overlap. Addresses should be {@link ExpandAddresses expanded}.
 */
public final class ReuseAccesses {
    /** A value from further back is better loaded again than kept in a register. */
    private static final int REMEMBERED = 96;

    private record Held(Locations.Location location, Expr value) {}

    private record Unread(Locations.Location location, int position) {}

    private final Locations locations;
    private final Names names;

    private ReuseAccesses(Locations locations, Names names) {
        this.locations = locations;
        this.names = names;
    }

    public static List<Stmt> run(List<Stmt> body, Locations locations, Names names) {
        return new ReuseAccesses(locations, names).body(body, new ArrayList<>());
    }

    private List<Stmt> body(List<Stmt> body, List<Held> held) {
        List<Stmt> out = new ArrayList<>();
        List<Unread> unread = new ArrayList<>();
        BitSet dead = new BitSet();
        for (Stmt original : body) {
            Stmt stmt = forwarded(original, held, out);
            Locations.Effects effects = locations.effects(stmt);
            List<Held> before = stmt instanceof Stmt.If ? List.copyOf(held) : held;
            held.removeIf(each -> effects.fence()
                    || Exprs.reads(each.value(), effects.assigned())
                    || each.location().reads(effects.assigned())
                    || locations.mayMeet(each.location(), effects.stores()));
            unread.removeIf(each -> effects.fence()
                    || each.location().reads(effects.assigned())
                    || locations.mayMeet(each.location(), effects.loads()));
            if (locations.at(stmt) instanceof Locations.Location location && !location.reads(effects.assigned())) {
                if (stmt instanceof Stmt.Store store) {
                    unread.stream()
                            .filter(each -> each.location().isSame(location))
                            .forEach(each -> dead.set(each.position()));
                    remember(unread, new Unread(location, out.size()));
                    // Memory holds more of such a number than a variable does.
                    if (location.type() != Type.F80) {
                        remember(held, new Held(location, store.value()));
                    }
                } else {
                    remember(held, new Held(location, ((Stmt.Assign) stmt).target()));
                }
            }
            out.add(Trees.mapBodies(stmt, inner -> body(inner, new ArrayList<>(before))));
        }
        return IntStream.range(0, out.size())
                .filter(i -> !dead.get(i))
                .mapToObj(out::get)
                .toList();
    }

    /** A load becomes a copy if its value is at hand, and a store gets a variable for what it stores. */
    private Stmt forwarded(Stmt stmt, List<Held> held, List<Stmt> out) {
        if (!(locations.at(stmt) instanceof Locations.Location location)) {
            return stmt;
        }
        if (stmt instanceof Stmt.Store s) {
            return new Stmt.Store(s.address(), names.define("", s.value(), out), s.access());
        }
        return held.stream()
                .filter(each -> each.location().isSame(location))
                .findFirst()
                .map(each -> Stmts.assign(((Stmt.Assign) stmt).target(), each.value()))
                .orElse(stmt);
    }

    private static <T> void remember(List<T> recent, T item) {
        if (recent.size() == REMEMBERED) {
            recent.removeFirst();
        }
        recent.add(item);
    }
}
