package org.accrun.compiler.ir.text;

import java.util.List;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Writes statements, one to a line. */
final class IrStatementWriter {
    private final TextWriter out;
    private final IrExpressionWriter expressions;

    IrStatementWriter(TextWriter out) {
        this.out = out;
        this.expressions = new IrExpressionWriter(out);
    }

    /** A body in braces, whose closing one stands at {@code depth}. */
    void body(List<Stmt> body, int depth) {
        out.put(" {\n");
        statements(body, depth + 1);
        out.indent(depth);
        out.put("}");
    }

    void statements(List<Stmt> body, int depth) {
        for (Stmt stmt : body) {
            out.indent(depth);
            head(stmt);
            List<List<Stmt>> bodies = Trees.bodies(stmt);
            if (!bodies.isEmpty()) {
                body(bodies.getFirst(), depth);
            }
            if (stmt instanceof Stmt.If branch && !branch.otherwise().isEmpty()) {
                out.put(" else");
                body(branch.otherwise(), depth);
            }
            out.put("\n");
        }
    }

    private void head(Stmt stmt) {
        out.put(stmt instanceof Stmt.For ? "for " : "");
        Var target = Trees.target(stmt);
        if (target != null) {
            out.variable(target);
            out.put(" = ");
        }
        switch (stmt) {
            case Stmt.Assign s -> expressions.write("", s.value(), s.target().type());
            case Stmt.Store s -> access("", s.address(), s.access(), " = ", s.value());
            case Stmt.Atomic s ->
                access("atomic " + Vocabulary.of(s.op()) + " ", s.address(), s.access(), ", ", s.operand());
            case Stmt.CompareExchange s -> {
                access("compare_exchange ", s.address(), s.access(), ", ", s.expected());
                expressions.write(", ", s.replacement(), s.expected().type());
            }
            case Stmt.Allocate s -> expressions.write("allocate ", s.bytes(), Type.I64);
            case Stmt.If s -> value("if ", s.condition());
            case Stmt.Block s -> out.put("block L", s.label());
            case Stmt.Loop s -> {
                out.put("loop L", s.label());
                source(s.source());
            }
            case Stmt.For s -> range(s);
            case Stmt.Break s -> out.put("break L", s.label());
            case Stmt.Continue s -> out.put("continue L", s.label());
            case Stmt.Call s -> call(s);
            case Stmt.Return s -> {
                out.put("return");
                if (s.value() != null) {
                    value(" ", s.value());
                }
            }
            case Stmt.Print s -> {
                out.string("print ", s.format());
                expressions.arguments(s.arguments());
                out.position(s.position());
            }
            case Stmt.Trap s -> {
                out.string("trap ", s.message());
                out.position(s.position());
            }
            case Stmt.Reduces s -> reduction(s.reduction());
            case Stmt.Barrier s -> out.put(s.warp() ? "barrier warp" : "barrier");
            case Stmt.Shuffle s -> {
                value("shuffle ", s.value());
                out.put(", ", s.distance());
            }
        }
    }

    private void value(String before, Expr value) {
        out.put(before);
        expressions.write(value);
    }

    private void access(String before, Expr address, Access access, String between, Expr value) {
        out.put(before);
        expressions.place(value.type(), address, access);
        expressions.write(between, value, value.type());
    }

    private void call(Stmt.Call call) {
        if (call.callee() instanceof Expr.Symbol symbol) {
            out.name("call ", symbol.name());
        } else {
            value("call (", call.callee());
            out.put(")");
        }
        expressions.arguments(call.arguments());
        out.position(call.position());
    }

    private void range(Stmt.For loop) {
        Type type = loop.index().type();
        expressions.write("", loop.from(), type);
        expressions.write(" to ", loop.to(), type);
        if (!isOne(loop.step(), type)) {
            expressions.write(" step ", loop.step(), type);
        }
        source(loop.source());
    }

    private static boolean isOne(Expr expr, Type type) {
        return expr instanceof Expr.Const constant && constant.type() == type && constant.bits() == 1;
    }

    private void source(LoopSource source) {
        out.position(source.position());
        LoopDirective directive = source.directive();
        if (directive == null) {
            return;
        }
        out.put(" acc");
        if (directive.mode() != LoopDirective.Mode.UNSPECIFIED) {
            out.put(" ", directive.mode());
        }
        for (LoopDirective.Level level : LoopDirective.Level.values()) {
            if (directive.levels().contains(level)) {
                out.put(" ", level);
            }
        }
        clause("dim", directive.gangDimension() == 1 ? List.of() : List.of(directive.gangDimension()));
        clause("collapse", directive.collapse() == 1 ? List.of() : List.of(directive.collapse()));
        clause("tile", directive.tile());
        for (LoopDirective.DeviceMode own : directive.deviceModes()) {
            out.string(" on(", own.type());
            out.put(", ", own.mode());
            out.put(")");
        }
        for (Reduction reduction : directive.reductions()) {
            out.put(" ");
            reduction(reduction);
        }
    }

    private void clause(String name, List<Integer> values) {
        for (int i = 0; i < values.size(); i++) {
            out.put(i == 0 ? " " + name + "(" : ", ", values.get(i));
        }
        out.put(values.isEmpty() ? "" : ")");
    }

    private void reduction(Reduction reduction) {
        out.put("reduction(", reduction.operator());
        String usualName = reduction instanceof Reduction.InVariables r
                ? r.parts().getFirst().name()
                : "";
        if (!reduction.name().equals(usualName)) {
            out.string(" ", reduction.name());
        }
        switch (reduction) {
            case Reduction.InMemory r -> {
                out.put(", ");
                expressions.place(r.element(), r.address(), Access.INTERNAL);
                if (!isOne(r.count(), Type.I64)) {
                    expressions.write(", ", r.count(), Type.I64);
                }
            }
            case Reduction.InVariables r -> {
                for (Var part : r.parts()) {
                    value(", ", part);
                }
            }
        }
        out.put(")");
    }
}
