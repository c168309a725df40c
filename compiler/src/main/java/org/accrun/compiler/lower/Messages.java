package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Turns what a kernel prints, and its traps, into records in a buffer of words that the host reads afterwards. The first
 * word is the number of a trap that was reached, plus one; the second counts the words that prints have asked for. Each
 * print is its number and then its arguments.
 */
public final class Messages {
    public static final int HEADER_WORDS = 2;

    /** Room for the prints of one launch. */
    public static final int CAPACITY_WORDS = 4 << 20;

    private final Names names;
    private final Var buffer;
    private final List<Stmt.Print> prints = new ArrayList<>();
    private final List<Stmt.Trap> traps = new ArrayList<>();

    Messages(Names names) {
        this.names = names;
        this.buffer = names.variable("messages", Type.PTR);
    }

    /** The parameter that points at the buffer, whose header the host zeroes. */
    public Var buffer() {
        return buffer;
    }

    public List<Stmt.Print> prints() {
        return prints;
    }

    public List<Stmt.Trap> traps() {
        return traps;
    }

    public boolean isEmpty() {
        return prints.isEmpty() && traps.isEmpty();
    }

    /** Lowers one iteration, whose rest a trap skips. */
    List<Stmt> lower(List<Stmt> body) {
        int end = names.label();
        List<Stmt> lowered = lower(body, new Stmt.Break(end));
        return Trees.any(body, Stmt.Trap.class::isInstance) ? List.of(new Stmt.Block(end, lowered)) : lowered;
    }

    Function lower(Function function) {
        return function.withBody(lower(
                function.body(), new Stmt.Return(function.result() == null ? null : constant(function.result(), 0))));
    }

    private List<Stmt> lower(List<Stmt> body, Stmt leave) {
        return Trees.rewrite(body, stmt -> switch (stmt) {
            case Stmt.Print s -> print(s);
            case Stmt.Trap s -> {
                traps.add(s);
                yield List.of(Stmts.store(buffer, i64(traps.size())), leave);
            }
            case Stmt.For s when Stmts.jumpsOut(s.body()) -> uncounted(s);
            default -> List.of(stmt);
        });
    }

    private List<Stmt> uncounted(Stmt.For loop) {
        int label = names.label();
        List<Stmt> body = new ArrayList<>(
                List.of(Stmts.when(not(less(loop.index(), loop.to())), List.of(new Stmt.Break(label)))));
        body.addAll(loop.body());
        body.add(Stmts.assign(loop.index(), add(loop.index(), loop.step())));
        return List.of(Stmts.assign(loop.index(), loop.from()), new Stmt.Loop(label, body, LoopSource.INTERNAL));
    }

    private List<Stmt> print(Stmt.Print print) {
        List<Expr> words = Stream.concat(
                        Stream.of(i64(prints.size())),
                        print.arguments().stream().map(Words::pack))
                .toList();
        prints.add(print);
        Var at = names.temporary(Type.I64);
        List<Stmt> out = new ArrayList<>(List.of(new Stmt.Atomic(
                at, AtomicOp.ADD, new Expr.Offset(buffer, i64(Words.BYTES)), i64(words.size()), Access.INTERNAL)));
        for (int i = 0; i < words.size(); i++) {
            out.add(Stmts.when(
                    less(at, i64(CAPACITY_WORDS - i)),
                    List.of(Stmts.store(element(buffer, add(at, HEADER_WORDS + i), Words.BYTES), words.get(i)))));
        }
        return out;
    }
}
