package org.accrun.backend.tornado;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * The parameter or group array that each pointer of a kernel points into, and the type of what is accessed there.
 * Bytecode has no addresses, only elements of typed arrays, so it can express just those kernels that have such roots.
 */
final class Roots {
    private final Map<Var, Var> rootOfPointer = new HashMap<>();
    private final Map<Var, Type> elements = new HashMap<>();
    private final Set<Var> written = new HashSet<>();
    private boolean consistent = true;

    private Roots() {}

    static Optional<Roots> of(Kernel kernel) {
        Roots roots = new Roots();
        kernel.parameters().forEach(parameter -> roots.rootOfPointer.put(parameter.variable(), parameter.variable()));
        kernel.arrays().forEach(array -> roots.rootOfPointer.put(array.pointer(), array.pointer()));
        Trees.visit(kernel.body(), roots::note);
        return roots.consistent && !roots.mayPun(kernel) ? Optional.of(roots) : Optional.empty();
    }

    private void note(Stmt stmt) {
        for (Expr expr : Trees.expressions(stmt)) {
            Trees.visit(expr, part -> {
                if (part instanceof Expr.Load load) {
                    access(load.address(), load.type());
                }
            });
        }
        if (stmt instanceof Stmt.Store store) {
            access(store.address(), store.value().type());
            find(store.address()).ifPresent(written::add);
        } else if (stmt instanceof Stmt.Assign assign && assign.target().type().isPointer()) {
            consistent &= find(assign.value())
                    .filter(root -> agrees(rootOfPointer, assign.target(), root))
                    .isPresent();
        }
    }

    private void access(Expr address, Type type) {
        consistent &= find(address).filter(root -> agrees(elements, root, type)).isPresent();
    }

    private static <T> boolean agrees(Map<Var, T> known, Var key, T value) {
        return known.computeIfAbsent(key, _ -> value).equals(value);
    }

    /** TornadoVM's text lets the driver's compiler assume that memory written as one type is not read as another. */
    private boolean mayPun(Kernel kernel) {
        List<Var> aliased = kernel.parameters().stream()
                .filter(parameter -> !parameter.unaliased() && elements.containsKey(parameter.variable()))
                .map(Kernel.Parameter::variable)
                .toList();
        return aliased.stream().anyMatch(written::contains)
                && aliased.stream().map(elements::get).distinct().count() > 1;
    }

    private Optional<Var> find(Expr pointer) {
        return switch (pointer) {
            case Var variable -> Optional.ofNullable(rootOfPointer.get(variable));
            case Expr.Offset offset -> find(offset.pointer());
            default -> Optional.empty();
        };
    }

    Var rootOf(Expr address) {
        return find(address).orElseThrow();
    }

    Optional<Type> element(Var root) {
        return Optional.ofNullable(elements.get(root));
    }

    /** Of main memory. */
    int smallestElement() {
        return elements.entrySet().stream()
                .filter(entry -> entry.getKey().type() == Type.PTR)
                .mapToInt(entry -> entry.getValue().bytes())
                .min()
                .orElse(Long.BYTES);
    }
}
