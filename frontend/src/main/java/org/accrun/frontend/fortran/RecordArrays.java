package org.accrun.frontend.fortran;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** Makes loops of the array statements on derived types without allocatables or pointers, which flang leaves to its library. */
final class RecordArrays {
    private final Map<SsaValue, TemporaryArray> computed = new HashMap<>();

    /** The values that the region does more with than assign them to such an array. */
    private final Set<SsaValue> otherwiseUsed;

    RecordArrays(Operation region) {
        this.otherwiseUsed = region.inside().stream()
                .filter(user -> !user.is("hlfir.destroy") && !isArrayAssignment(user))
                .flatMap(user -> user.operands().stream())
                .collect(Collectors.toSet());
    }

    /** Adds what replaces an operation inside the region, or returns false. */
    boolean rewrite(FirCode code, Operation operation) {
        if (operation.is("hlfir.elemental")
                && operation.result().type().element().isPlainRecord()
                && !otherwiseUsed.contains(operation.result())) {
            computed.put(operation.result(), compute(code, operation));
        } else if (operation.is("hlfir.destroy") && computed.get(operation.operand(0)) instanceof TemporaryArray done) {
            code.operations().add(done.release());
        } else if (isArrayAssignment(operation)
                && (computed.containsKey(operation.operand(0))
                        || !operation.operand(0).type().is("!hlfir.expr"))) {
            assign(code, operation);
        } else {
            return false;
        }
        return true;
    }

    private static boolean isArrayAssignment(Operation operation) {
        return operation.is("hlfir.assign")
                && operation.operand(1).type().rank() > 0
                && operation.operand(1).type().element().isPlainRecord();
    }

    private static TemporaryArray compute(FirCode code, Operation elemental) {
        MlirBlock body = elemental.body().getFirst();
        return TemporaryArray.of(
                code,
                ArraySyntax.extents(code, elemental.result()),
                elemental.result().type().element(),
                (each, indices) -> {
                    for (int d = 0; d < indices.size(); d++) {
                        body.arguments().get(d).replaceBy(indices.get(d));
                    }
                    each.operations().addAll(body.operations());
                    return each.operations().removeLast().operand(0);
                });
    }

    /** An array on the right may overlap the left side. */
    private void assign(FirCode code, Operation assignment) {
        SsaValue from = assignment.operand(0);
        TemporaryArray copy = computed.containsKey(from) || from.type().rank() == 0
                ? null
                : TemporaryArray.of(
                        code,
                        ArraySyntax.extents(code, from),
                        from.type().element(),
                        (each, indices) -> ArraySyntax.address(each, from, indices));
        SsaValue source = computed.getOrDefault(from, copy) instanceof TemporaryArray values ? values.array() : from;
        SsaValue to = assignment.has("realloc")
                ? ArraySyntax.allocated(code, source, assignment.operand(1))
                : assignment.operand(1);
        code.loops(
                ArraySyntax.extents(code, to),
                (each, indices) -> each.add(
                        "hlfir.assign",
                        source.type().rank() == 0 ? source : ArraySyntax.address(each, source, indices),
                        ArraySyntax.address(each, to, indices)));
        if (copy != null) {
            code.operations().add(copy.release());
        }
    }
}
