package org.accrun.compiler.emit.jvm;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.jspecify.annotations.Nullable;

/** Emits the statements of one method. */
final class StatementEmitter {
    private final JvmEmitter emitter;
    private final Machine machine;
    private final MethodCuts outline;
    private final ValueEmitter values;
    private final CodeBuilder code;
    /** Where each jump goes that stays in this method, by its {@link MethodCuts#code}. */
    private final Map<Integer, Label> targets = new HashMap<>();

    StatementEmitter(JvmEmitter emitter, Machine machine, MethodCuts outline, ValueEmitter values) {
        this.emitter = emitter;
        this.machine = machine;
        this.outline = outline;
        this.values = values;
        this.code = values.code();
    }

    void emit(List<Stmt> body) {
        for (Stmt stmt : body) {
            switch (stmt) {
                case Stmt.Assign s -> values.assign(s.target(), s.value());
                case Stmt.Store s -> machine.store(values, s);
                case Stmt.Atomic s -> values.assign(s.previous(), () -> machine.atomic(values, s));
                case Stmt.CompareExchange s -> values.assign(s.previous(), () -> machine.compareExchange(values, s));
                case Stmt.Shuffle s -> values.assign(s.target(), () -> machine.cooperate(values, s));
                case Stmt.Barrier s -> machine.cooperate(values, s);
                case Stmt.If s -> values.branch(s, this::emit);
                case Stmt.For s -> values.count(s, this::emit);
                case Stmt.Block s -> {
                    Label end = target(new Stmt.Break(s.label()));
                    emit(s.body());
                    code.labelBinding(end);
                }
                case Stmt.Loop s -> loop(s);
                case Stmt.Break _, Stmt.Continue _ -> jump(MethodCuts.code(stmt));
                case Stmt.Call s -> call(s);
                case Stmt.Return s -> leave(s.value());
                case Stmt.Allocate _, Stmt.Print _, Stmt.Trap _, Stmt.Reduces _ ->
                    throw new IllegalArgumentException("a kernel may not hold " + stmt);
            }
        }
    }

    private Label target(Stmt jump) {
        Label label = code.newLabel();
        targets.put(MethodCuts.code(jump), label);
        return label;
    }

    private void loop(Stmt.Loop loop) {
        Label top = target(new Stmt.Continue(loop.label()));
        Label end = target(new Stmt.Break(loop.label()));
        code.labelBinding(top);
        emit(loop.body());
        code.goto_(top).labelBinding(end);
    }

    private void jump(int jump) {
        Label target = targets.get(jump);
        if (target == null) {
            code.loadConstant(jump).ireturn();
        } else {
            code.goto_(target);
        }
    }

    void leave(@Nullable Expr value) {
        if (value == null) {
            code.return_();
        } else {
            values.push(value);
            code.return_(JvmTypes.kind(value.type()));
        }
    }

    private void call(Stmt.Call call) {
        MethodCuts.Piece piece = outline.pieceAt(call);
        if (piece != null) {
            emitter.invoke(values, piece);
            follow(piece.exits());
        } else if (call.result() != null) {
            values.assign(call.result(), () -> emitter.invoke(values, call));
        } else {
            emitter.invoke(values, call);
        }
    }

    /** Takes the jump whose code a piece has left on the stack. */
    private void follow(Set<Stmt> exits) {
        if (exits.isEmpty()) {
            code.pop();
            return;
        }
        int slot = code.allocateLocal(TypeKind.INT);
        Label next = code.newLabel();
        code.dup().istore(slot).ifeq(next);
        boolean leaves = false;
        for (Stmt exit : exits) {
            Label target = targets.get(MethodCuts.code(exit));
            if (target == null) {
                leaves = true;
            } else {
                code.iload(slot).loadConstant(MethodCuts.code(exit)).if_icmpeq(target);
            }
        }
        if (leaves) {
            code.iload(slot).ireturn();
        }
        code.labelBinding(next);
    }
}
