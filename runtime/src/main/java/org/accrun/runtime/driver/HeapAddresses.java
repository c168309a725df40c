package org.accrun.runtime.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Rewrites a kernel for a {@link BufferHeap}. Each address in main memory becomes a number, and each access goes through the
 * buffer, which becomes the first parameter of the kernel and of its functions.
 */
public final class HeapAddresses {
    /** The only variable of its type that is left, so it equals no other. */
    private static final Var BUFFER = new Var("heap", -1, Type.PTR);

    private HeapAddresses() {}

    public static Kernel lower(Kernel kernel) {
        List<Kernel.Parameter> parameters = new ArrayList<>(List.of(new Kernel.Parameter(BUFFER, 64, false, false)));
        kernel.parameters().forEach(p -> parameters.add(new Kernel.Parameter(variable(p.variable()))));
        return kernel.withParameters(parameters)
                .withCode(
                        body(kernel.body()),
                        kernel.functions().stream().map(HeapAddresses::function).toList());
    }

    private static Function function(Function function) {
        return new Function(
                function.name(),
                function.sourceName(),
                function.position(),
                Stream.concat(Stream.of(BUFFER), function.parameters().stream().map(HeapAddresses::variable))
                        .toList(),
                function.result() == null ? null : type(function.result()),
                body(function.body()));
    }

    private static List<Stmt> body(List<Stmt> body) {
        return Trees.rewrite(body, stmt -> {
            Stmt numeric = Trees.mapExpressions(stmt, expr -> Trees.rewrite(expr, HeapAddresses::node));
            return List.of(statement(Trees.mapTarget(numeric, HeapAddresses::variable)));
        });
    }

    private static Stmt statement(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Store s -> new Stmt.Store(place(s.address()), s.value(), s.access());
            case Stmt.Atomic s -> new Stmt.Atomic(s.previous(), s.op(), place(s.address()), s.operand(), s.access());
            case Stmt.CompareExchange s ->
                new Stmt.CompareExchange(s.previous(), place(s.address()), s.expected(), s.replacement(), s.access());
            case Stmt.Call s -> {
                List<Expr> arguments = new ArrayList<>(s.arguments());
                arguments.addFirst(BUFFER);
                yield new Stmt.Call(s.result(), s.callee(), arguments, s.position());
            }
            default -> stmt;
        };
    }

    /** The node's operands are lowered already. */
    private static Expr node(Expr expr) {
        return switch (expr) {
            case Var e -> variable(e);
            case Expr.Const e -> new Expr.Const(type(e.type()), e.bits());
            case Expr.Offset e when e.type() == Type.I64 -> new Expr.Binary(BinaryOp.ADD, e.pointer(), e.bytes(), true);
            case Expr.Load e -> new Expr.Load(type(e.type()), place(e.address()), e.access());
            case Expr.Convert e when type(e.type()) == e.value().type() -> e.value();
            default -> expr;
        };
    }

    private static Expr place(Expr address) {
        if (address.type() != Type.I64) {
            return address;
        }
        return new Expr.Offset(
                BUFFER, new Expr.Binary(BinaryOp.SUB, address, new Expr.Const(Type.I64, BufferHeap.BASE)));
    }

    private static Var variable(Var variable) {
        return new Var(variable.name(), variable.id(), type(variable.type()));
    }

    private static Type type(Type type) {
        return type == Type.PTR ? Type.I64 : type;
    }
}
