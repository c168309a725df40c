package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** What the threads of a group do together. Every thread of the group must reach such code. */
final class Group {
    /** How many values one thread combines in a row on a device without shuffles. */
    private static final int RUN = 16;

    /** Two parts of each type in which values travel. */
    private static final int EXCHANGED_BYTES = 48;

    static final Expr THREAD = query(Expr.Question.THREAD_INDEX);
    static final Expr INDEX = query(Expr.Question.GROUP_INDEX);
    static final Expr COUNT = query(Expr.Question.GROUP_COUNT);

    /** An array through which one part of a value passes, with a cell for each run of {@code spacing} threads. */
    private record Slot(Type type, int number, int spacing) {}

    private final int size;
    private final int warp;
    private final int memoryBytes;
    private final Names names;
    private final List<Kernel.Array> arrays = new ArrayList<>();
    private final Map<Slot, Var> exchanges = new HashMap<>();
    private int reserved;

    Group(int size, Target target, Names names) {
        this.size = size;
        this.warp = target.warpSize() > 0 && size % target.warpSize() == 0 ? target.warpSize() : 0;
        this.memoryBytes = target.groupMemoryBytes();
        this.names = names;
    }

    int size() {
        return size;
    }

    List<Kernel.Array> arrays() {
        return arrays;
    }

    /** How many bytes further arrays may take. */
    int room() {
        return Math.max(
                0,
                memoryBytes
                        - reserved
                        - arrays.stream().mapToInt(array -> array.bytes() + 16).sum());
    }

    /** Leaves room for the most that values need which runs of so many threads combine or broadcast. */
    void reserveExchanges(int lanes) {
        int cells = size / Math.max(1, warp) + size / RUN + size / lanes;
        reserved += EXCHANGED_BYTES * cells;
    }

    /** Adds an array that the group shares, and returns its address. */
    Var array(String name, int bytes) {
        arrays.add(new Kernel.Array(names.variable(name, Type.GROUP_PTR), bytes));
        return arrays.getLast().pointer();
    }

    /** This thread's number among all of the launch. */
    Expr globalThread() {
        return add(mul(resize(INDEX, Type.I64), size), resize(THREAD, Type.I64));
    }

    /** Leaves in each run of {@code lanes} threads the combination of their values, always in the same order. */
    List<Stmt> reduce(Partial partial, int lanes) {
        List<Stmt> out = new ArrayList<>();
        for (int distance = 1; distance < Math.min(lanes, warp); distance *= 2) {
            List<Expr> others = new ArrayList<>();
            for (Var part : partial.parts()) {
                Var other = names.temporary(Words.carrier(part.type()));
                out.add(new Stmt.Shuffle(other, Words.toCarrier(part), distance));
                others.add(Words.fromCarrier(other, part.type()));
            }
            out.addAll(partial.combine(others, names));
        }
        int done = Math.max(1, Math.min(lanes, warp));
        while (done < lanes) {
            int count = Math.min(RUN, lanes / done);
            gather(partial, done, count, done * count == lanes, out);
            done *= count;
        }
        return out;
    }

    /** Combines {@code count} values that lie {@code spacing} threads apart, in the first of those threads or in all. */
    private void gather(Partial partial, int spacing, int count, boolean inAll, List<Stmt> out) {
        Expr first = binary(BinaryOp.AND, THREAD, (long) -spacing * count);
        out.add(publish(partial.parts(), spacing));
        out.add(new Stmt.Barrier());
        List<Stmt> combining = new ArrayList<>();
        receive(partial.parts(), partial.parts(), first, spacing, combining);
        Var k = names.temporary(Type.I32);
        List<Var> others = partial.renamed(names::like).parts();
        List<Stmt> step = new ArrayList<>();
        receive(partial.parts(), others, add(first, mul(k, spacing)), spacing, step);
        step.addAll(partial.combine(others, names));
        combining.add(Stmts.loop(k, i32(1), i32(count), i32(1), step));
        out.add(Stmts.when(inAll ? TRUE : compare(CompareOp.EQ, THREAD, first), combining));
        out.add(new Stmt.Barrier());
    }

    /** Gives each run of {@code lanes} threads the value that its first has. */
    List<Stmt> broadcast(Var variable, int lanes) {
        List<Stmt> out = new ArrayList<>(List.of(publish(List.of(variable), lanes)));
        out.add(new Stmt.Barrier());
        receive(List.of(variable), List.of(variable), THREAD, lanes, out);
        out.add(new Stmt.Barrier());
        return out;
    }

    private Stmt publish(List<Var> parts, int spacing) {
        return Stmts.when(
                spacing == 1 ? TRUE : equal(binary(BinaryOp.AND, THREAD, spacing - 1), 0),
                IntStream.range(0, parts.size())
                        .mapToObj(i -> Stmts.store(cell(parts, i, THREAD, spacing), Words.toCarrier(parts.get(i))))
                        .toList());
    }

    private void receive(List<Var> parts, List<Var> into, Expr thread, int spacing, List<Stmt> out) {
        for (int i = 0; i < parts.size(); i++) {
            Type type = parts.get(i).type();
            out.add(Stmts.assign(
                    into.get(i),
                    Words.fromCarrier(
                            names.define("", load(Words.carrier(type), cell(parts, i, thread, spacing)), out), type)));
        }
    }

    private Expr cell(List<Var> parts, int part, Expr thread, int spacing) {
        Type type = Words.carrier(parts.get(part).type());
        return element(
                exchanges.computeIfAbsent(
                        new Slot(type, part, spacing), _ -> array("exchange", size / spacing * type.bytes())),
                binary(BinaryOp.UDIV, thread, spacing),
                type.bytes());
    }
}
