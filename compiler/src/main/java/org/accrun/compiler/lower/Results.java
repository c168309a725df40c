package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.accrun.compiler.analysis.CarriedScalars;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.jspecify.annotations.Nullable;

/**
 * How the outputs of a nest reach the host. Each group leaves a record of words in a buffer; the host folds the records
 * into its variables in order, so that one schedule always gives the same bits.
 */
public final class Results {
    private final Names names;
    private final Var buffer;
    private final Var condensed;
    private final List<Partial> partials = new ArrayList<>();
    private final List<Var> words = new ArrayList<>();

    /** For each last value, the variable that it is kept for. That keeps its name, since inner loops may reduce it. */
    private final Map<Partial, Var> lastValues = new LinkedHashMap<>();

    /** A last value that is the same whichever iteration assigns it. So it only matters whether any does. */
    private record Flag(Var variable, Expr value, Var raised) {}

    private final List<Flag> flags = new ArrayList<>();

    Results(Nest nest, boolean serial, Names names) {
        this.names = names;
        this.buffer = names.variable("results", Type.PTR);
        this.condensed = names.variable("condensed", Type.PTR);
        if (serial) {
            words.addAll(nest.outputs());
            return;
        }
        CarriedScalars scalars = nest.scalars(Objects.requireNonNull(nest.top()));
        scalars.reductions().forEach(reduction -> partials.add(Partial.of(reduction)));
        for (Var value : scalars.lastValues()) {
            if (onlyValue(value, nest.body()) instanceof Expr always) {
                flags.add(new Flag(value, always, names.variable("raised", Type.I32)));
                partials.add(new Partial(List.of(flags.getLast().raised()), Reduction.Operator.OR));
                continue;
            }
            partials.add(Partial.lastValue(value, names));
            lastValues.put(partials.getLast(), value);
        }
        partials.forEach(partial -> words.addAll(partial.parts()));
    }

    private static @Nullable Expr onlyValue(Var variable, List<Stmt> body) {
        Set<Expr> values = new HashSet<>();
        Trees.visit(body, stmt -> {
            if (variable.equals(Trees.target(stmt))) {
                values.add(stmt instanceof Stmt.Assign s ? s.value() : variable);
            }
        });
        Expr value = values.size() == 1 ? values.iterator().next() : variable;
        boolean fixed = value instanceof Expr.Const
                || (value instanceof Var input && !Trees.assigned(body).contains(input));
        return fixed && !value.type().isPointer() ? value : null;
    }

    /** The parameter that points at the records. */
    public Var buffer() {
        return buffer;
    }

    /** The parameter that points at the one record that {@link #condense} makes. */
    public Var condensed() {
        return condensed;
    }

    public int recordBytes() {
        return words.size() * Words.BYTES;
    }

    List<Partial> partials() {
        return partials;
    }

    /** What a thread does first. */
    List<Stmt> begin() {
        List<Stmt> out = new ArrayList<>();

        partials.forEach(partial -> out.addAll(partial.reset()));
        return out;
    }

    /** One point of the band, noting which last values it assigns. */
    List<Stmt> track(List<Stmt> point, List<Stmt.For> band) {
        Expr number = i64(0);
        for (Stmt.For loop : band) {
            Expr from = resize(loop.from(), Type.I64);
            number =
                    add(mul(number, sub(resize(loop.to(), Type.I64), from)), sub(resize(loop.index(), Type.I64), from));
        }
        List<Stmt> body = point;
        for (Flag flag : flags) {
            body = Trees.rewrite(
                    body,
                    stmt -> flag.variable().equals(Trees.target(stmt))
                            ? List.of(stmt, Stmts.assign(flag.raised(), i32(1)))
                            : List.of(stmt));
        }
        for (Map.Entry<Partial, Var> entry : lastValues.entrySet()) {
            body = entry.getKey().track(body, entry.getValue(), number, names);
        }
        return body;
    }

    /** What every thread does last. */
    List<Stmt> finish(Group group) {
        return finish(group, buffer);
    }

    private List<Stmt> finish(Group group, Var records) {
        List<Stmt> out = new ArrayList<>();
        partials.forEach(partial -> out.addAll(group.reduce(partial, group.size())));
        List<Stmt> stores = IntStream.range(0, words.size())
                .mapToObj(i -> Stmts.store(word(records, Group.INDEX, i), Words.toCarrier(words.get(i))))
                .toList();
        out.add(Stmts.when(group.size() == 1 ? TRUE : equal(Group.THREAD, 0), stores));
        return out;
    }

    private Expr word(Var records, Expr record, int number) {
        return new Expr.Offset(element(records, record, recordBytes()), i64((long) number * Words.BYTES));
    }

    /** The body of a kernel of one group that folds {@code count} records into one. */
    List<Stmt> condense(Var count, Group group) {
        List<Stmt> out = new ArrayList<>();
        partials.forEach(partial -> out.addAll(partial.reset()));
        Var record = names.variable("record", Type.I32);
        out.add(Stmts.loop(record, Group.THREAD, count, i32(group.size()), fold(record)));
        out.addAll(finish(group, condensed));
        return out;
    }

    /** What the host runs once it has {@code count} records where {@link #buffer} points. */
    List<Stmt> collect(Var count) {
        List<Stmt> out = new ArrayList<>();
        lastValues.forEach((partial, value) -> {
            out.add(partial.reset().getFirst());
            out.add(Stmts.assign(partial.parts().get(1), value));
        });
        flags.forEach(flag -> out.add(Stmts.assign(flag.raised(), i32(0))));
        Var record = names.variable("record", Type.I32);
        out.add(Stmts.repeat(record, count, fold(record)));
        flags.forEach(flag -> out.add(
                Stmts.when(not(equal(flag.raised(), 0)), List.of(Stmts.assign(flag.variable(), flag.value())))));
        lastValues.forEach(
                (partial, value) -> out.add(Stmts.assign(value, partial.parts().get(1))));
        return out;
    }

    private List<Stmt> fold(Var record) {
        List<Stmt> out = new ArrayList<>();
        Map<Var, Expr> values = new HashMap<>();
        for (int i = 0; i < words.size(); i++) {
            Type type = words.get(i).type();
            values.put(
                    words.get(i),
                    Words.fromCarrier(names.define("", load(Words.carrier(type), word(buffer, record, i)), out), type));
        }
        if (partials.isEmpty()) {
            words.forEach(output -> out.add(Stmts.assign(output, Objects.requireNonNull(values.get(output)))));
        }
        partials.forEach(partial -> out.addAll(
                partial.combine(partial.parts().stream().map(values::get).toList(), names)));
        return out;
    }
}
