package org.accrun.frontend.fortran;

import java.util.List;
import java.util.function.Function;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;
import org.jspecify.annotations.Nullable;

/** The sides and masks of the assignments in a {@code where} or a {@code forall}. flang keeps each in a region that yields a value. */
final class AssignmentParts {
    static final FirType LOGICAL = FirType.of("!fir.logical<1>");

    /** Whether the element at these indices is to be assigned. */
    interface Mask {
        SsaValue holds(FirCode code, List<SsaValue> indices);
    }

    private AssignmentParts() {}

    /** Vector subscripts on the left, defined assignments and other types than numbers and logicals are left to flang. */
    static boolean isPlain(Operation operation) {
        return !operation.is("hlfir.region_assign")
                || (operation.regions().get(2).isEmpty()
                        && end(operation.regions().get(1)).is("hlfir.yield")
                        && end(operation.regions().get(1))
                                        .operand(0)
                                        .type()
                                        .element()
                                        .bytes()
                                > 0);
    }

    static SsaValue choose(
            FirCode code,
            @Nullable Mask mask,
            List<SsaValue> indices,
            Function<FirCode, SsaValue> then,
            Function<FirCode, SsaValue> otherwise) {
        if (mask == null) {
            return then.apply(code);
        }
        Operation choice = code.add("fir.if", mask.holds(code, indices));
        for (Function<FirCode, SsaValue> side : List.of(then, otherwise)) {
            FirCode branch = code.nested();
            branch.add("fir.result", side.apply(branch));
            choice.holding(List.of(branch.block()));
        }
        return choice.giving(end(choice.body()).operand(0).type());
    }

    /** Adds the operations of a region that yields a value, and gives that. */
    static SsaValue evaluate(List<MlirBlock> region, FirCode code, List<Operation> cleanUp) {
        List<Operation> all = region.getFirst().operations();
        for (Operation operation : all.subList(0, all.size() - 1)) {
            if (operation.is("hlfir.exactly_once")) {
                operation.result().replaceBy(evaluate(operation.body(), code, cleanUp));
            } else {
                code.operations().add(operation);
            }
        }
        end(region)
                .blocks()
                .forEach(block -> cleanUp.addAll(
                        0,
                        block.operations().stream()
                                .filter(operation -> !operation.is("fir.end"))
                                .toList()));
        return end(region).operand(0);
    }

    static Operation end(List<MlirBlock> region) {
        return region.getLast().operations().getLast();
    }
}
