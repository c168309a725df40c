package org.accrun.backend.tornado;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.emit.c.EntryParts;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * The operations of one kernel that bytecode lacks or TornadoVM gets wrong. Each is a call of a native method, which its
 * compiler carries through to the text, where {@link Translation} puts accrun's C for that one operation in its place.
 * Bytecode has no addresses, so pointers stay in C: a load is a call that takes the offset.
 */
final class Intrinsics {
    /** The body of the calls that are in no branch and no loop. */
    static final int TOP = -1;

    /**
     * One call.
     *
     * @param number its place among the kernel's calls, which is its first argument
     * @param body the number of the call that opens the branch or loop body that it is in
     * @param arguments the values that it takes, in the variables that {@code inputs} names
     * @param output the variable in which its text leaves the result, or nothing
     * @param pragma the line that goes before the loop which it opens, or nothing
     */
    record Call(
            int number,
            int body,
            List<Expr> arguments,
            List<String> inputs,
            String text,
            @Nullable Type result,
            String output,
            String pragma) {}

    private final EntryParts parts;
    private final List<Call> calls = new ArrayList<>();
    private int body = TOP;

    Intrinsics(EntryParts parts) {
        this.parts = parts;
    }

    List<Call> calls() {
        return calls;
    }

    List<Stmt> wideRunAt(List<Stmt> statements, int start) {
        return parts.wideRunAt(statements, start);
    }

    /** A call that does nothing. Graal cannot join or reorder branches that have one between them. */
    Call mark() {
        return add(List.of(), "", null, "");
    }

    /** The mark that starts a branch or the body of a loop, to which calls belong until {@link #close}. */
    Call open(String pragma) {
        Call mark = add(List.of(), "", null, pragma);
        body = mark.number();
        return mark;
    }

    void close() {
        body = calls.get(body).body();
    }

    /** Gives the value of a variable of the C side. */
    Call read(Var variable) {
        return add(List.of(), "", variable, "");
    }

    /** Gives its argument back, as a value that the compiler knows nothing about. */
    Call copy(Expr value) {
        return add(List.of(value), "", input(0, value.type()), "");
    }

    Call compute(Expr operation) {
        List<Expr> arguments = new ArrayList<>();
        boolean whole = TrustedOperations.isReciprocalRoot(operation);
        Expr kept = Trees.mapOperands(
                operation,
                operand ->
                        whole ? Trees.mapOperands(operand, inner -> pass(inner, arguments)) : pass(operand, arguments));
        Var result = output(0, operation.type());
        return add(arguments, parts.text(List.of(new Stmt.Assign(result, kept)), false), result, "");
    }

    /** The statement's target stays in C, unless the call is to give it as its result. */
    Call perform(Stmt stmt, boolean givesTarget) {
        List<Expr> arguments = new ArrayList<>();
        Stmt kept = Trees.mapExpressions(stmt, operand -> pass(operand, arguments));
        Var target = Trees.target(stmt);
        if (target == null || (!givesTarget && !target.type().isPointer())) {
            return add(arguments, parts.text(List.of(kept), false), null, "");
        }
        // An atomic update yields its value only to a statement that reads it.
        Var result = output(0, target.type());
        List<Stmt> both = stmt instanceof Stmt.Assign ? List.of(kept) : List.of(kept, new Stmt.Assign(result, target));
        return add(arguments, parts.text(both, false), target.type().isPointer() ? null : result, "");
    }

    /** One access of 16 bytes. What it loads is then {@linkplain #lane read} piece by piece. */
    Call access(List<Stmt> run) {
        List<Expr> arguments = new ArrayList<>();
        List<Stmt> kept = new ArrayList<>();
        if (run.getFirst() instanceof Stmt.Store first) {
            Expr address = pass(first.address(), arguments);
            run.forEach(lane ->
                    kept.add(new Stmt.Store(address, pass(((Stmt.Store) lane).value(), arguments), first.access())));
        } else {
            Expr load = Trees.mapOperands(((Stmt.Assign) run.getFirst()).value(), address -> pass(address, arguments));
            run.forEach(_ -> kept.add(new Stmt.Assign(output(kept.size(), load.type()), load)));
        }
        return add(arguments, parts.text(kept, true), null, "");
    }

    Call lane(int index, Type type) {
        return read(output(index, type));
    }

    /** What stands for an operand in the text. A number that bytecode is to compute joins the arguments. */
    private static Expr pass(Expr operand, List<Expr> arguments) {
        if (operand instanceof Expr.Offset offset) {
            Expr pointer = pass(offset.pointer(), arguments);
            return new Expr.Offset(pointer, pass(small(offset.bytes()), arguments));
        } else if (operand instanceof Expr.Const || operand.type().isPointer()) {
            return Trees.mapOperands(operand, inner -> pass(inner, arguments));
        }
        arguments.add(operand);
        return input(arguments.size() - 1, operand.type());
    }

    /** The terms of a distance to an element are far too small to overflow. */
    private static Expr small(Expr distance) {
        if (distance instanceof Expr.Binary e) {
            return switch (e.op()) {
                case ADD, SUB, MUL, SHL -> new Expr.Binary(e.op(), small(e.left()), small(e.right()), true);
                default -> e;
            };
        }
        return distance;
    }

    private static Var input(int index, Type type) {
        return new Var("in", Integer.MIN_VALUE + 2 * index, type);
    }

    private static Var output(int index, Type type) {
        return new Var("out", Integer.MIN_VALUE + 2 * index + 1, type);
    }

    private Call add(List<Expr> arguments, String text, @Nullable Var result, String pragma) {
        List<String> inputs = new ArrayList<>();
        arguments.forEach(argument -> inputs.add(parts.name(input(inputs.size(), argument.type()))));
        Call call = new Call(
                calls.size(),
                body,
                arguments,
                inputs,
                text,
                result == null ? null : result.type(),
                result == null ? "" : parts.name(result),
                pragma);
        calls.add(call);
        return call;
    }
}
