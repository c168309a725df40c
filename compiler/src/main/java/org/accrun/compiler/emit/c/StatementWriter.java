package org.accrun.compiler.emit.c;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Writes the statements of one function, whose variables are all declared, so that a goto may pass anything. */
final class StatementWriter {
    /** C compilers refuse a few hundred open braces, which a long else-if chain reaches. Deeper code uses goto. */
    private static final int DEEPEST = 48;

    private static final int NO_LABEL = Integer.MIN_VALUE;
    private static final String LANES = "xyzw";

    private final Preamble preamble;
    private final Dialect dialect;
    private final ExpressionWriter expressions;
    private final Identifiers<String> functionNames;
    private final WideAccesses wide;
    private final StringBuilder text;
    private final Set<Var> read = new HashSet<>();
    private final Identifiers<Integer> ends = new Identifiers<>("_end");
    private final Identifiers<Integer> starts = new Identifiers<>("_again");
    private final Set<String> jumpedTo = new HashSet<>();
    private Position position = Position.UNKNOWN;
    private int innermostLoop = NO_LABEL;
    private int depth = 1;
    private int flatBranches;

    StatementWriter(
            Preamble preamble,
            ExpressionWriter expressions,
            Identifiers<String> functionNames,
            WideAccesses wide,
            StringBuilder text) {
        this.preamble = preamble;
        this.dialect = preamble.dialect();
        this.expressions = expressions;
        this.functionNames = functionNames;
        this.wide = wide;
        this.text = text;
    }

    void write(List<Stmt> functionBody) {
        read.addAll(Trees.read(functionBody));
        body(functionBody);
    }

    private void body(List<Stmt> body) {
        int next = 0;
        while (next < body.size()) {
            List<Stmt> run = dialect == Dialect.CPU ? List.of() : wide.runAt(body, next);
            if (run.isEmpty()) {
                statement(body.get(next++));
            } else {
                wideAccess(run);
                next += run.size();
            }
        }
    }

    private void statement(Stmt stmt) {
        switch (stmt) {
            case Stmt.Assign s -> assign(s.target(), expressions.text(s.value()));
            case Stmt.Store s -> {
                locate(s.access().position());
                line(expressions.store(s.address(), s.value()) + ";");
            }
            case Stmt.Atomic s -> {
                locate(s.access().position());
                String function = atomics(s.operand(), s.address()).update(s.op());
                assignIfRead(s.previous(), function + expressions.arguments(List.of(s.address(), s.operand())));
            }
            case Stmt.CompareExchange s -> {
                locate(s.access().position());
                String function = atomics(s.expected(), s.address()).compareExchange();
                assignIfRead(s.previous(), function + expressions.arguments(Trees.expressions(s)));
            }
            case Stmt.If s -> branch(s);
            case Stmt.Block s -> {
                body(s.body());
                label(ends.of(s.label(), ""));
            }
            case Stmt.Loop s -> loop(s);
            case Stmt.For s -> countedLoop(s);
            case Stmt.Break s -> jump(s.label(), "break;", ends);
            case Stmt.Continue s -> jump(s.label(), "continue;", starts);
            case Stmt.Call s -> call(s);
            case Stmt.Return s -> line(s.value() == null ? "return;" : "return " + expressions.text(s.value()) + ";");
            case Stmt.Barrier s -> line(s.warp() ? "__syncwarp();" : dialect.barrier());
            case Stmt.Shuffle s -> shuffle(s);
            case Stmt.Reduces _ -> {}
            case Stmt.Allocate _, Stmt.Print _, Stmt.Trap _ ->
                throw new IllegalArgumentException("a kernel holds " + stmt);
        }
    }

    private Atomics atomics(Expr operand, Expr address) {
        return new Atomics(preamble, operand.type(), address.type());
    }

    private void assign(Var target, String value) {
        line(expressions.text(target) + " = " + value + ";");
    }

    /** An atomic update whose result nobody reads need not wait for memory to answer. */
    private void assignIfRead(@Nullable Var target, String call) {
        if (target != null && read.contains(target)) {
            assign(target, call);
        } else {
            line(call + ";");
        }
    }

    private void call(Stmt.Call s) {
        locate(s.position());
        String callee = ((Expr.Symbol) s.callee()).name();
        assignIfRead(s.result(), functionNames.of(callee, callee) + expressions.arguments(s.arguments()));
    }

    private void shuffle(Stmt.Shuffle s) {
        if (dialect != Dialect.CUDA) {
            throw new IllegalArgumentException("OpenCL has no warps to shuffle in");
        }
        Type type = s.value().type();
        String carrier = dialect.type(type.isFloat() ? type : Type.integer(Math.max(4, type.bytes())));
        String value = "(" + carrier + ")" + expressions.operand(s.value());
        assign(
                s.target(),
                "(" + dialect.type(type) + ")__shfl_xor_sync(0xffffffffu, " + value + ", " + s.distance() + ")");
    }

    void wideAccess(List<Stmt> run) {
        WideAccesses.Lane first = WideAccesses.lane(run.getFirst()).orElseThrow();
        String vector = preamble.vector(first.type());
        String place = expressions.place(vector, first.address());
        line("{");
        depth++;
        line(vector + " wide" + (first.store() ? "" : " = " + place) + ";");
        for (int i = 0; i < run.size(); i++) {
            String lane = "wide." + LANES.charAt(i);
            if (run.get(i) instanceof Stmt.Store store) {
                line(lane + " = " + expressions.text(store.value()) + ";");
            } else {
                assign(((Stmt.Assign) run.get(i)).target(), lane);
            }
        }
        if (first.store()) {
            line(place + " = wide;");
        }
        depth--;
        line("}");
    }

    private void branch(Stmt.If s) {
        if (depth >= DEEPEST) {
            flatBranch(s);
            return;
        }
        line("if (" + expressions.text(s.condition()) + ") {");
        nested(s.then());
        if (!s.otherwise().isEmpty()) {
            line("} else {");
            nested(s.otherwise());
        }
        line("}");
    }

    private void flatBranch(Stmt.If s) {
        int number = flatBranches++;
        line("if (!" + expressions.operand(s.condition()) + ") goto else" + number + ";");
        body(s.then());
        line("goto endif" + number + ";");
        line("else" + number + ":;");
        body(s.otherwise());
        line("endif" + number + ":;");
    }

    private void loop(Stmt.Loop s) {
        locate(s.source().position());
        line("for (;;) {");
        loopBody(s.label(), s.body());
        label(starts.of(s.label(), ""));
        line("}");
        label(ends.of(s.label(), ""));
    }

    private void countedLoop(Stmt.For s) {
        locate(s.source().position());
        VectorReductions reductions = VectorReductions.of(s, expressions, preamble);
        if (!reductions.before().isEmpty()) {
            line("{");
            reductions.before().forEach(this::line);
        }
        if (dialect != Dialect.CPU) {
            Unrolling.pragma(s).ifPresent(this::line);
        } else if (s.source().directive() instanceof LoopDirective directive
                && directive.levels().contains(LoopDirective.Level.VECTOR)) {
            line("ITERATIONS_DO_NOT_MEET");
        }
        String index = expressions.text(s.index());
        line("for (" + index + " = " + expressions.text(s.from()) + "; " + index + " < " + expressions.operand(s.to())
                + "; " + index + " += " + expressions.text(s.step()) + ") {");
        reductions.first().forEach(this::line);
        loopBody(NO_LABEL, s.body());
        reductions.last().forEach(this::line);
        line("}");
        if (!reductions.after().isEmpty()) {
            reductions.after().forEach(this::line);
            line("}");
        }
    }

    private void loopBody(int label, List<Stmt> body) {
        int outer = innermostLoop;
        innermostLoop = label;
        nested(body);
        innermostLoop = outer;
    }

    private void jump(int label, String keyword, Identifiers<Integer> targets) {
        if (label == innermostLoop) {
            line(keyword);
        } else {
            String target = targets.of(label, "");
            jumpedTo.add(target);
            line("goto " + target + ";");
        }
    }

    private void label(String name) {
        if (jumpedTo.remove(name)) {
            line(name + ":;");
        }
    }

    private void nested(List<Stmt> body) {
        depth++;
        body(body);
        depth--;
    }

    /** Lets the vendor's profiler show the user's source. */
    private void locate(Position reached) {
        Position at = reached.inUserCode();
        boolean sameFile = at.file().equals(position.file());
        if (at.line() > 0 && !(sameFile && at.line() == position.line())) {
            text.append("#line ").append(at.line());
            if (!sameFile) {
                text.append(" \"");
                at.file().chars().forEach(c -> text.append(isPlain(c) ? (char) c : '_'));
                text.append('"');
            }
            text.append('\n');
            position = at;
        }
    }

    private static boolean isPlain(int c) {
        return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    }

    private void line(String line) {
        text.repeat("    ", depth).append(line).append('\n');
    }
}
