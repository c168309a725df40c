package org.accrun.compiler.ir.text;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Reads the statements of one function, region or kernel. */
final class StatementReader {
    private final Cursor in;
    private final VariableReader variables;
    private final ExpressionReader expressions;

    StatementReader(Cursor in, VariableReader variables) {
        this.in = in;
        this.variables = variables;
        this.expressions = new ExpressionReader(in, variables);
    }

    List<Stmt> body() {
        in.expect('{');
        List<Stmt> body = statements();
        in.expect('}');
        return body;
    }

    /** Statements up to a closing brace or the end of the text. */
    List<Stmt> statements() {
        in.descend();
        List<Stmt> body = new ArrayList<>();
        while (in.peek() != '}' && in.peek() != 0) {
            String word = in.peekWord();
            if (Vocabulary.type(word) != null) {
                body.add(store());
            } else {
                body.add(Vocabulary.isReserved(word) ? keywordStatement(in.word()) : assignment());
            }
        }
        in.ascend(1);
        return List.copyOf(body);
    }

    private Stmt keywordStatement(String keyword) {
        return switch (keyword) {
            case "if" -> new Stmt.If(expressions.read(), body(), in.take("else") ? body() : List.of());
            case "block" -> new Stmt.Block(in.label(), body());
            case "loop" -> loop();
            case "for" -> countedLoop();
            case "break" -> new Stmt.Break(in.label());
            case "continue" -> new Stmt.Continue(in.label());
            case "call" -> call(null);
            case "return" -> new Stmt.Return(in.atEndOfStatement() ? null : expressions.read());
            case "print" -> new Stmt.Print(in.string(), arguments(), in.position());
            case "trap" -> new Stmt.Trap(in.string(), in.position());
            case "reduction" -> new Stmt.Reduces(reduction());
            case "barrier" -> new Stmt.Barrier(!in.atEndOfStatement() && in.take("warp"));
            default -> throw in.error("a statement cannot start with '" + keyword + "'");
        };
    }

    private Stmt store() {
        Expr.Load place = expressions.load();
        in.expect('=');
        Expr value = expressions.read(place.type());
        if (value.type() != place.type()) {
            throw in.error("the stored value has type " + Vocabulary.of(value.type()));
        }
        return new Stmt.Store(place.address(), value, place.access());
    }

    private Stmt assignment() {
        VariableReader.Mention target = variables.mention();
        in.expect('=');
        String word = in.peekWord();
        if (!Vocabulary.isReserved(word)) {
            return assign(target);
        }
        if (in.take("call")) {
            return call(variables.resolve(target, null));
        }
        if (in.take("allocate")) {
            return new Stmt.Allocate(variables.resolve(target, Type.PTR), expressions.read(Type.I64));
        }
        if (in.take("atomic")) {
            AtomicOp op = in.oneOf(AtomicOp.values());
            Expr.Load place = expressions.load();
            return new Stmt.Atomic(
                    variables.resolve(target, place.type()), op, place.address(), operand(place), place.access());
        }
        if (in.take("compare_exchange")) {
            Expr.Load place = expressions.load();
            return new Stmt.CompareExchange(
                    variables.resolve(target, place.type()),
                    place.address(),
                    operand(place),
                    operand(place),
                    place.access());
        }
        if (in.take("shuffle")) {
            Expr value = expressions.read();
            in.expect(',');
            return new Stmt.Shuffle(variables.resolve(target, value.type()), value, in.integer());
        }
        return assign(target);
    }

    private Stmt assign(VariableReader.Mention target) {
        Expr value = expressions.read(target.type());
        return new Stmt.Assign(variables.resolve(target, value.type()), value);
    }

    private Expr operand(Expr.Load place) {
        in.expect(',');
        return expressions.read(place.type());
    }

    private Stmt call(@Nullable Var result) {
        Expr callee;
        if (in.take('(')) {
            callee = expressions.read();
            in.expect(')');
        } else {
            callee = new Expr.Symbol(in.name());
        }
        return new Stmt.Call(result, callee, arguments(), in.position());
    }

    private List<Expr> arguments() {
        in.expect('(');
        return expressions.arguments();
    }

    private Stmt loop() {
        int label = in.label();
        LoopSource source = source();
        return new Stmt.Loop(label, body(), source);
    }

    private Stmt countedLoop() {
        VariableReader.Mention mention = variables.mention();
        in.expect('=');
        Expr from = expressions.read(mention.type());
        Var index = variables.resolve(mention, from.type());
        in.expect("to");
        Expr to = expressions.read(index.type());
        Expr step = in.take("step") ? expressions.read(index.type()) : new Expr.Const(index.type(), 1);
        LoopSource source = source();
        return new Stmt.For(index, from, to, step, body(), source);
    }

    private LoopSource source() {
        return new LoopSource(in.position(), in.take("acc") ? directive() : null);
    }

    private LoopDirective directive() {
        LoopDirective.Mode mode = LoopDirective.Mode.UNSPECIFIED;
        Set<LoopDirective.Level> levels = EnumSet.noneOf(LoopDirective.Level.class);
        int gangDimension = 1;
        int collapse = 1;
        List<Integer> tile = List.of();
        List<Reduction> reductions = new ArrayList<>();
        List<LoopDirective.DeviceMode> deviceModes = new ArrayList<>();
        while (in.peek() != '{') {
            switch (in.word()) {
                case "independent" -> mode = LoopDirective.Mode.INDEPENDENT;
                case "auto" -> mode = LoopDirective.Mode.AUTO;
                case "seq" -> mode = LoopDirective.Mode.SEQ;
                case "gang" -> levels.add(LoopDirective.Level.GANG);
                case "worker" -> levels.add(LoopDirective.Level.WORKER);
                case "vector" -> levels.add(LoopDirective.Level.VECTOR);
                case "dim" -> gangDimension = integers().getFirst();
                case "collapse" -> collapse = integers().getFirst();
                case "tile" -> tile = integers();
                case "on" -> deviceModes.add(deviceMode());
                case "reduction" -> reductions.add(reduction());
                default -> throw in.error("expected a clause of a loop");
            }
        }
        return new LoopDirective(
                mode,
                Collections.unmodifiableSet(levels),
                gangDimension,
                collapse,
                tile,
                List.copyOf(reductions),
                List.copyOf(deviceModes));
    }

    private LoopDirective.DeviceMode deviceMode() {
        in.expect('(');
        String type = in.string();
        in.expect(',');
        LoopDirective.Mode mode = in.oneOf(LoopDirective.Mode.values());
        in.expect(')');
        return new LoopDirective.DeviceMode(type, mode);
    }

    private List<Integer> integers() {
        in.expect('(');
        List<Integer> values = new ArrayList<>();
        do {
            values.add(in.integer());
        } while (in.take(','));
        in.expect(')');
        return List.copyOf(values);
    }

    private Reduction reduction() {
        in.expect('(');
        Reduction.Operator operator = in.oneOf(Reduction.Operator.values());
        String name = in.peek() == '"' ? in.string() : null;
        in.expect(',');
        if (Vocabulary.type(in.peekWord()) != null) {
            Expr.Load first = expressions.load();
            Expr count = in.take(',') ? expressions.read(Type.I64) : new Expr.Const(Type.I64, 1);
            in.expect(')');
            return new Reduction.InMemory(name == null ? "" : name, operator, first.type(), first.address(), count);
        }
        List<Var> parts = new ArrayList<>();
        do {
            parts.add(variables.read());
        } while (in.take(','));
        in.expect(')');
        return new Reduction.InVariables(name == null ? parts.getFirst().name() : name, operator, List.copyOf(parts));
    }
}
