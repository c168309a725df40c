package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Operators;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * A value that each thread builds up by itself, and of which any two can be combined.
 *
 * @param operator null for a last value, whose parts are the number of the iteration that assigned it and the value
 */
public record Partial(List<Var> parts, Reduction.@Nullable Operator operator) {
    static Partial of(Reduction.InVariables reduction) {
        return new Partial(reduction.parts(), reduction.operator());
    }

    /** New variables for the last value that a loop gives a variable. */
    static Partial lastValue(Var variable, Names names) {
        return new Partial(List.of(names.variable("iteration", Type.I64), names.like(variable)), null);
    }

    /** The body of the iteration with this number, which leaves here the value that it gives the variable, if it does. */
    List<Stmt> track(List<Stmt> body, Var variable, Expr number, Names names) {
        List<Stmt> tracked = new ArrayList<>();
        Var assigned = names.define("", Exprs.FALSE, tracked);
        tracked.addAll(Trees.rewrite(
                body,
                stmt -> variable.equals(Trees.target(stmt))
                        ? List.of(stmt, Stmts.assign(assigned, Exprs.TRUE))
                        : List.of(stmt)));
        tracked.add(Stmts.when(assigned, combine(List.of(number, variable), names)));
        return tracked;
    }

    /** New variables for one element of a reduced array. */
    static Partial of(Reduction.InMemory reduction, Names names) {
        return new Partial(
                Stream.generate(() -> names.variable(reduction.name(), reduction.element()))
                        .limit(Operators.parts(reduction.operator()))
                        .toList(),
                reduction.operator());
    }

    /** Assignments of the value that changes nothing when combined. */
    List<Stmt> reset() {
        if (operator == null) {
            return List.of(
                    Stmts.assign(parts.getFirst(), i64(-1)),
                    Stmts.assign(parts.get(1), constant(parts.get(1).type(), 0)));
        }
        List<Expr> identity = Operators.identity(operator, parts.getFirst().type());
        return IntStream.range(0, parts.size())
                .mapToObj(i -> Stmts.assign(parts.get(i), identity.get(i)))
                .toList();
    }

    List<Stmt> combine(List<? extends Expr> others, Names names) {
        if (operator != null) {
            return Operators.combine(operator, parts, others, names);
        }
        return List.of(Stmts.when(
                less(parts.getFirst(), others.getFirst()),
                List.of(Stmts.assign(parts.getFirst(), others.getFirst()), Stmts.assign(parts.get(1), others.get(1)))));
    }

    /** Combines an element of an array into this. */
    List<Stmt> absorb(Expr array, Expr element, Names names) {
        List<Stmt> out = new ArrayList<>();
        List<Var> others = IntStream.range(0, parts.size())
                .mapToObj(i -> names.define("", Exprs.load(parts.get(i).type(), address(array, element, i)), out))
                .toList();
        return Stmts.concat(out, combine(others, names));
    }

    List<Stmt> store(Expr array, Expr element) {
        return IntStream.range(0, parts.size())
                .mapToObj(i -> Stmts.store(address(array, element, i), parts.get(i)))
                .toList();
    }

    private Expr address(Expr array, Expr element, int part) {
        return Exprs.element(
                array,
                Exprs.add(Exprs.mul(element, parts.size()), part),
                parts.getFirst().type().bytes());
    }

    Partial renamed(UnaryOperator<Var> rename) {
        return new Partial(parts.stream().map(rename).toList(), operator);
    }
}
