package org.accrun.compiler.interpret;

import java.util.List;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * An expression, or assignments, branches and counted loops, ready to be evaluated on the host again and again. All
 * regions share these few classes, so the JVM has compiled them long before any one region is hot.
 */
public abstract class Formula {
    private static final Formula ZERO = new Constant(0);

    private Formula() {}

    /** The bits of an expression's value. Statements give 0. */
    public abstract long evaluate(Frame frame, Loads memory);

    public static Formula of(Expr expr) {
        return switch (expr) {
            case Var e -> new Variable(e.id());
            case Expr.Const e -> new Constant(e.bits());
            case Expr.Binary e -> new Binary(e.op(), e.type(), of(e.left()), of(e.right()));
            case Expr.Offset e -> new Binary(BinaryOp.ADD, Type.I64, of(e.pointer()), of(e.bytes()));
            case Expr.Compare e -> new Compare(e);
            case Expr.Convert e -> new Convert(e);
            case Expr.Select e -> new Choice(of(e.condition()), of(e.ifTrue()), of(e.ifFalse()));
            case Expr.Load e -> new Load(e);
            case Expr.Apply e -> new Apply(e);
            case Expr.Query e -> new Constant(e.question() == Expr.Question.GROUP_COUNT ? 1 : 0);
            case Expr.Symbol e -> throw new IllegalStateException("unbound symbol " + e.name());
        };
    }

    public static Formula of(List<Stmt> body) {
        Formula[] parts = new Formula[body.size()];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = switch (body.get(i)) {
                case Stmt.Assign s -> new Assign(s);
                case Stmt.If s -> new Choice(of(s.condition()), of(s.then()), of(s.otherwise()));
                case Stmt.For s -> new Counted(s);
                case Stmt s -> throw new IllegalStateException("the host cannot run " + s);
            };
        }
        return parts.length == 1 ? parts[0] : new Sequence(parts);
    }

    private static final class Constant extends Formula {
        private final long bits;

        Constant(long bits) {
            this.bits = bits;
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            return bits;
        }
    }

    private static final class Variable extends Formula {
        private final int id;

        Variable(int id) {
            this.id = id;
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            return frame.get(id);
        }
    }

    private static final class Binary extends Formula {
        private final BinaryOp op;
        private final Type type;
        private final Formula left;
        private final Formula right;

        Binary(BinaryOp op, Type type, Formula left, Formula right) {
            this.op = op;
            this.type = type;
            this.left = left;
            this.right = right;
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            return Arithmetic.binary(op, type, left.evaluate(frame, memory), right.evaluate(frame, memory));
        }
    }

    private static final class Compare extends Formula {
        private final CompareOp op;
        private final Type type;
        private final Formula left;
        private final Formula right;

        Compare(Expr.Compare e) {
            this.op = e.op();
            this.type = e.left().type();
            this.left = of(e.left());
            this.right = of(e.right());
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            return Arithmetic.compare(op, type, left.evaluate(frame, memory), right.evaluate(frame, memory)) ? 1 : 0;
        }
    }

    private static final class Convert extends Formula {
        private final ConvertOp op;
        private final Type from;
        private final Type to;
        private final Formula value;

        Convert(Expr.Convert e) {
            this.op = e.op();
            this.from = e.value().type();
            this.to = e.type();
            this.value = of(e.value());
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            return Arithmetic.convert(op, from, to, value.evaluate(frame, memory));
        }
    }

    private static final class Apply extends Formula {
        private final MathFunction function;
        private final Type type;
        private final Formula[] operands = {ZERO, ZERO, ZERO};

        Apply(Expr.Apply e) {
            this.function = e.function();
            this.type = e.type();
            for (int i = 0; i < e.operands().size(); i++) {
                operands[i] = of(e.operands().get(i));
            }
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            return Arithmetic.apply(
                    function,
                    type,
                    operands[0].evaluate(frame, memory),
                    operands[1].evaluate(frame, memory),
                    operands[2].evaluate(frame, memory));
        }
    }

    private static final class Load extends Formula {
        private final Type type;
        private final Formula address;

        Load(Expr.Load e) {
            this.type = e.type();
            this.address = of(e.address());
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            return memory.read(address.evaluate(frame, memory), type);
        }
    }

    private static final class Choice extends Formula {
        private final Formula condition;
        private final Formula then;
        private final Formula otherwise;

        Choice(Formula condition, Formula then, Formula otherwise) {
            this.condition = condition;
            this.then = then;
            this.otherwise = otherwise;
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            return (condition.evaluate(frame, memory) != 0 ? then : otherwise).evaluate(frame, memory);
        }
    }

    private static final class Assign extends Formula {
        private final Var target;
        private final Formula value;

        Assign(Stmt.Assign s) {
            this.target = s.target();
            this.value = of(s.value());
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            frame.set(target, value.evaluate(frame, memory));
            return 0;
        }
    }

    private static final class Counted extends Formula {
        private final Var index;
        private final Formula from;
        private final Formula to;
        private final Formula step;
        private final Formula body;

        Counted(Stmt.For s) {
            this.index = s.index();
            this.from = of(s.from());
            this.to = of(s.to());
            this.step = of(s.step());
            this.body = of(s.body());
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            long by = step.evaluate(frame, memory);
            for (long at = from.evaluate(frame, memory), end = to.evaluate(frame, memory); at < end; at += by) {
                frame.set(index, at);
                body.evaluate(frame, memory);
            }
            return 0;
        }
    }

    private static final class Sequence extends Formula {
        private final Formula[] parts;

        Sequence(Formula[] parts) {
            this.parts = parts;
        }

        @Override
        public long evaluate(Frame frame, Loads memory) {
            for (Formula part : parts) {
                part.evaluate(frame, memory);
            }
            return 0;
        }
    }
}
