package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** The statements of the block that is being lifted, and the variables and labels of its function. */
final class LiftedCode {
    private List<Stmt> statements = new ArrayList<>();
    private Position position;
    private int variables;
    private int labels;

    LiftedCode(Position position) {
        this.position = position;
    }

    /** That of the instruction being lifted, or of the last one that had a line. */
    Position position() {
        return position;
    }

    void moveTo(Position next) {
        if (next.line() > 0) {
            position = next;
        }
    }

    Var variable(String name, Type type) {
        return new Var(name, variables++, type);
    }

    int label() {
        return ++labels;
    }

    void add(Stmt statement) {
        statements.add(statement);
    }

    /** Evaluates {@code value} here, into a new variable. */
    Var let(Expr value) {
        Var variable = variable("", value.type());
        add(new Stmt.Assign(variable, value));
        return variable;
    }

    Var allocate(long bytes) {
        Var pointer = variable("", Type.PTR);
        add(new Stmt.Allocate(pointer, Build.i64(bytes)));
        return pointer;
    }

    /** The statements that {@code work} adds, kept apart from those added before. */
    List<Stmt> collect(Runnable work) {
        List<Stmt> outer = statements;
        statements = new ArrayList<>();
        try {
            work.run();
            return statements;
        } finally {
            statements = outer;
        }
    }

    /** Adds a loop that the source does not have. Its body receives the label. */
    void loop(java.util.function.IntConsumer body) {
        int label = label();
        add(new Stmt.Loop(label, collect(() -> body.accept(label)), LoopSource.INTERNAL));
    }

    void breakUnless(Expr condition, int label) {
        add(new Stmt.If(condition, List.of(), List.of(new Stmt.Break(label))));
    }
}
