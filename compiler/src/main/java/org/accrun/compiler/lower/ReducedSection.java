package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.analysis.Operators;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * The part of an object that one reduction clause names.
 *
 * @param start its offset from the root
 * @param count its elements
 * @param objectBytes the size of all that the root can reach, or 0 if that is not known
 */
record ReducedSection(Reduction.InMemory reduction, Var root, Expr start, Expr count, long objectBytes) {
    Type type() {
        return reduction.element();
    }

    /** -1 if only the launch knows. */
    long knownCount() {
        return count instanceof Expr.Const known ? known.bits() : -1;
    }

    /** How far an offset from the root lies past the section's start. */
    Expr within(Expr offset) {
        return FoldConstants.fold(Exprs.sub(offset, start));
    }

    /** Whether no access through the root can miss it. */
    boolean isWhole() {
        return objectBytes > 0 && knownCount() * type().bytes() == objectBytes && Exprs.isConstant(start, 0);
    }

    Expr holds(Expr offset) {
        return FoldConstants.fold(Exprs.compare(CompareOp.ULT, within(offset), Exprs.mul(count, type().bytes())));
    }

    /** Combines a value into the element at an address. */
    List<Stmt> update(Expr address, Expr value, Names names) {
        List<Stmt> out = new ArrayList<>();
        Var element = names.define("", Exprs.load(type(), address), out);
        out.addAll(Operators.combine(reduction.operator(), List.of(element), List.of(value), names));
        out.add(Stmts.store(address, element));
        return out;
    }

    /** The value of a number in the section that changes nothing when combined. */
    Expr identity(long number) {
        List<Expr> parts = Operators.identity(reduction.operator(), type());
        return parts.get((int) (number % parts.size()));
    }
}
