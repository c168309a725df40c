package org.accrun.compiler.emit.c;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Lets a C compiler vectorise a parallel loop that reduces floating-point numbers, while it keeps the order of all other arithmetic. Each
 * iteration starts from the operator's identity, and its result joins a total in a way that the compiler may reorder.
 *
 * @param before lines that open the loop's scope
 * @param first lines that begin each iteration
 * @param last lines that end it
 * @param after lines that follow the loop
 */
record VectorReductions(List<String> before, List<String> first, List<String> last, List<String> after) {
    static VectorReductions of(Stmt.For loop, ExpressionWriter expressions, Preamble preamble) {
        VectorReductions lines =
                new VectorReductions(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        if (preamble.dialect() == Dialect.CPU
                && loop.source().directive() instanceof LoopDirective directive
                && directive.mode() == LoopDirective.Mode.INDEPENDENT
                && !Trees.any(loop.body(), stmt -> stmt instanceof Stmt.For || stmt instanceof Stmt.Loop)) {
            for (Reduction reduction : directive.reductions()) {
                if (reduction
                        instanceof Reduction.InVariables(String _, Reduction.Operator operator, List<Var> parts)) {
                    parts.stream()
                            .filter(part -> part.type().isFloat()
                                    && Trees.assigned(loop.body()).contains(part))
                            .forEach(part -> lines.add(operator, part, expressions, preamble));
                }
            }
        }
        return lines;
    }

    private void add(Reduction.Operator operator, Var variable, ExpressionWriter expressions, Preamble preamble) {
        String name = expressions.text(variable);
        String type = preamble.type(variable.type());
        String total = name + "_total";
        if (operator == Reduction.Operator.ADD || operator == Reduction.Operator.MUL) {
            boolean sum = operator == Reduction.Operator.ADD;
            String join = preamble.function(
                    type,
                    (sum ? "sum_" : "product_") + type,
                    type + " a, " + type + " b",
                    "#pragma clang fp reassociate(on)\nreturn a " + (sum ? "+" : "*") + " b;");
            before.add(type + " " + total + " = " + name + ";");
            first.add(name + (sum ? " = -0.0;" : " = 1;"));
            last.add(total + " = " + join + "(" + total + ", " + name + ");");
            after.add(name + " = " + total + ";");
        } else if (operator == Reduction.Operator.FMAX || operator == Reduction.Operator.FMIN) {
            addExtreme(operator == Reduction.Operator.FMAX, name, variable.type(), preamble);
        }
    }

    /** Compilers reorder no floating maximum unless they may ignore NaNs, so this is one of integers that have the same order. */
    private void addExtreme(boolean greatest, String name, Type real, Preamble preamble) {
        Type word = Type.integer(real.bytes());
        String type = preamble.type(real);
        String integer = preamble.type(word);
        String flip = preamble.function(
                integer,
                "ordered_" + integer,
                integer + " bits",
                "return bits < 0 ? bits ^ (" + integer + ")((u" + word.bits() + ")-1 >> 1) : bits;");
        String none = "(" + type + ")" + (greatest ? "-" : "") + "__builtin_inf()";
        String rankOfNone = flip + "(" + Dialect.CPU.reinterpret(real, word, none) + ")";
        String number = "(" + name + " == " + name + " ? " + name + " : " + none + ")";
        String rank = name + "_rank";
        String start = name + "_start";
        before.add(type + " " + start + " = " + name + "; " + integer + " " + rank + " = " + rankOfNone + ";");
        first.add(name + " = " + none + ";");
        last.add(rank + " = " + (greatest ? "max(" : "min(") + rank + ", " + flip + "("
                + Dialect.CPU.reinterpret(real, word, number) + "));");
        after.add(name + " = " + rank + " == " + rankOfNone + " ? " + start + " : "
                + Dialect.CPU.libm(greatest ? "fmax" : "fmin", real) + "(" + start + ", "
                + Dialect.CPU.reinterpret(word, real, flip + "(" + rank + ")") + ");");
    }
}
