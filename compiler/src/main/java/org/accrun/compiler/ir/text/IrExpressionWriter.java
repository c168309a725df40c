package org.accrun.compiler.ir.text;

import java.util.List;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Writes expressions. A literal is bare only where {@link ExpressionReader} would give it its type again. */
final class IrExpressionWriter {
    private final TextWriter out;

    IrExpressionWriter(TextWriter out) {
        this.out = out;
    }

    void write(Expr expr) {
        write(expr, Vocabulary.usualType(expr.type()), 0);
    }

    void write(String before, Expr expr, Type expected) {
        out.put(before);
        write(expr, expected, 0);
    }

    void arguments(List<Expr> arguments) {
        operands("", arguments, arguments.size());
    }

    void place(Type type, Expr address, Access access) {
        out.put("", type);
        write("[", address, Type.PTR);
        out.access(access);
        out.put("]");
    }

    private void write(Expr expr, @Nullable Type expected, int precedence) {
        Infix infix = Infix.of(expr);
        if (infix != null) {
            infix(infix, Trees.operands(expr), precedence);
            return;
        }
        switch (expr) {
            case Var variable -> out.variable(variable);
            case Expr.Const constant -> constant(constant, expected);
            case Expr.Symbol symbol -> out.name("&", symbol.name());
            case Expr.Load load -> place(load.type(), load.address(), load.access());
            case Expr.Binary e -> operands(Vocabulary.of(e.op()) + (e.noSignedWrap() ? "!" : ""), Trees.operands(e), 0);
            case Expr.Compare e -> operands(Vocabulary.of(e.op()), Trees.operands(e), 0);
            case Expr.Convert e ->
                operands(Vocabulary.of(e.op()) + "<" + Vocabulary.of(e.type()) + ">", Trees.operands(e), 1);
            case Expr.Select e -> operands("select", Trees.operands(e), 1);
            case Expr.Offset e -> operands("offset", Trees.operands(e), 2);
            case Expr.Apply e -> operands(Vocabulary.of(e.function()), e.operands(), 0);
            case Expr.Query e -> operands(Vocabulary.of(e.question()), List.of(), 0);
        }
    }

    private void infix(Infix infix, List<Expr> operands, int precedence) {
        Expr left = operands.get(0);
        Expr right = operands.get(1);
        boolean parentheses = infix.precedence < precedence;
        out.put(parentheses ? "(" : "");
        boolean mayBeBare = left instanceof Expr.Const && left.type() == right.type();
        write(left, mayBeBare ? Vocabulary.usualType(left.type()) : null, infix.precedence);
        out.put(" " + infix.symbol + " ");
        write(right, right instanceof Expr.Const ? infix.rightType(left.type()) : null, infix.precedence + 1);
        out.put(parentheses ? ")" : "");
    }

    private void operands(String operation, List<Expr> operands, int model) {
        out.put(operation + "(");
        for (int i = 0; i < operands.size(); i++) {
            Expr operand = operands.get(i);
            out.put(i == 0 ? "" : ", ");
            write(operand, i > model ? operands.get(model).type() : Vocabulary.usualType(operand.type()), 0);
        }
        out.put(")");
    }

    private void constant(Expr.Const constant, @Nullable Type expected) {
        Type type = constant.type();
        long bits = constant.bits();
        double real = type == Type.F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        if (type == Type.BOOL) {
            out.put(bits == 0 ? "false" : "true");
        } else if (type.isFloat() && !Double.isFinite(real)) {
            out.put("0x" + Long.toHexString(bits) + ":", type);
        } else {
            out.put(
                    !type.isFloat()
                            ? Long.toString(bits)
                            : type == Type.F32 ? Float.toString((float) real) : Double.toString(real));
            if (type != expected) {
                out.put(type == Type.I64 ? "L" : type == Type.F32 ? "f" : ":" + Vocabulary.of(type));
            }
        }
    }
}
