package org.accrun.compiler.ir.text;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;
import org.jspecify.annotations.Nullable;

/** Reads expressions. A bare literal takes the type of the operand beside it, or of the place where it stands. */
final class ExpressionReader {
    private final Cursor in;
    private final VariableReader variables;
    private @Nullable Expr lastBare;
    private String lastNumeral = "";

    ExpressionReader(Cursor in, VariableReader variables) {
        this.in = in;
        this.variables = variables;
    }

    Expr read() {
        return read(0);
    }

    Expr read(@Nullable Type expected) {
        return typed(read(0), expected);
    }

    /** Expressions up to a closing parenthesis. */
    List<Expr> arguments() {
        List<Expr> arguments = new ArrayList<>();
        while (!in.take(')')) {
            arguments.add(read());
            in.take(',');
        }
        return List.copyOf(arguments);
    }

    private Expr read(int precedence) {
        in.descend();
        int levels = 1;
        Expr left = operand();
        for (Infix infix = in.infix(precedence); infix != null; infix = in.infix(precedence)) {
            String bareLeft = isBare(left) ? lastNumeral : null;
            Expr right = read(infix.precedence + 1);
            if (bareLeft != null && !isBare(right)) {
                left = constant(bareLeft, right.type());
            }
            left = infix.apply(left, typed(right, infix.rightType(left.type())));
            in.descend();
            levels++;
        }
        in.ascend(levels);
        return left;
    }

    @SuppressWarnings("ReferenceEquality") // An equal constant may have been written with its type.
    private boolean isBare(Expr expr) {
        return expr == lastBare;
    }

    private Expr typed(Expr expr, @Nullable Type expected) {
        return expected != null && isBare(expr) ? constant(lastNumeral, expected) : expr;
    }

    private Expr operand() {
        char first = in.peek();
        if (first == '-' || Vocabulary.isDigit(first)) {
            return literal();
        }
        if (in.take('(')) {
            Expr inner = read(0);
            in.expect(')');
            return inner;
        }
        if (in.take('&')) {
            return new Expr.Symbol(in.name());
        }
        String word = in.peekWord();
        if (word.equals("true") || word.equals("false")) {
            return new Expr.Const(Type.BOOL, in.word().equals("true") ? 1 : 0);
        }
        if (Vocabulary.type(word) != null) {
            return load();
        }
        boolean operation =
                !word.isEmpty() && (in.wordIsFollowedBy('(') || in.wordIsFollowedBy('<') || in.wordIsFollowedBy('!'));
        return operation ? operation(in.word()) : variables.read();
    }

    Expr.Load load() {
        Type type = in.type();
        in.expect('[');
        Expr address = read(Type.PTR);
        Access access = in.access();
        in.expect(']');
        return new Expr.Load(type, address, access);
    }

    private Expr operation(String word) {
        Enum<?> operation = Vocabulary.operation(word);
        if (operation instanceof ConvertOp op) {
            in.expect('<');
            Type type = in.type();
            in.expect('>');
            return new Expr.Convert(op, type, operands(1, 1).getFirst());
        }
        if (operation instanceof BinaryOp op) {
            boolean noSignedWrap = in.takeAdjacent('!');
            List<Expr> operands = operands(2, 0);
            return new Expr.Binary(op, operands.get(0), operands.get(1), noSignedWrap);
        }
        if (operation instanceof CompareOp op) {
            List<Expr> operands = operands(2, 0);
            return new Expr.Compare(op, operands.get(0), operands.get(1));
        }
        if (operation instanceof MathFunction function) {
            return new Expr.Apply(function, operands(function.arity(), 0));
        }
        if (operation instanceof Expr.Question question) {
            operands(0, 0);
            return new Expr.Query(question);
        }
        if (word.equals("select")) {
            List<Expr> operands = operands(3, 1);
            return new Expr.Select(operands.get(0), operands.get(1), operands.get(2));
        }
        if (word.equals("offset")) {
            List<Expr> operands = operands(2, 2);
            return new Expr.Offset(operands.get(0), operands.get(1));
        }
        throw in.error("there is no operation '" + word + "'");
    }

    /** Operands in parentheses. Those after the one at {@code model} take its type. */
    private List<Expr> operands(int count, int model) {
        in.expect('(');
        Expr[] operands = new Expr[count];
        for (int i = 0; i < count; i++) {
            if (i > 0) {
                in.expect(',');
            }
            operands[i] = typed(read(0), i > model ? operands[model].type() : null);
        }
        in.expect(')');
        return List.of(operands);
    }

    private Expr literal() {
        String numeral = in.numeral();
        if (in.takeAdjacent(':')) {
            return constant(numeral, in.type());
        }
        boolean real = numeral.indexOf('.') >= 0;
        if (numeral.endsWith(real ? "f" : "L")) {
            return constant(numeral.substring(0, numeral.length() - 1), real ? Type.F32 : Type.I64);
        }
        Expr bare = constant(numeral, real ? Type.F64 : Type.I32);
        lastNumeral = numeral;
        lastBare = bare;
        return bare;
    }

    private Expr constant(String numeral, Type type) {
        try {
            if (numeral.startsWith("0x")) {
                return new Expr.Const(type, Long.parseUnsignedLong(numeral.substring(2), 16));
            }
            if (type == Type.F32) {
                return new Expr.Const(type, Float.floatToRawIntBits(Float.parseFloat(numeral)));
            }
            return new Expr.Const(
                    type,
                    type.isFloat() ? Double.doubleToRawLongBits(Double.parseDouble(numeral)) : Long.parseLong(numeral));
        } catch (NumberFormatException _) {
            throw in.error("'" + numeral + "' is not a number of type " + Vocabulary.of(type));
        }
    }
}
