package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.List;
import org.accrun.frontend.fortran.AssignmentParts.Mask;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code where} into plain assignments that keep the old value outside the mask. flang would pack the values inside the mask
 * into a list, which only one thread can do.
 */
final class MaskedAssignments {
    private final FortranUnit unit;
    private final List<Operation> made = new ArrayList<>();

    private MaskedAssignments(FortranUnit unit) {
        this.unit = unit;
    }

    static void rewriteInside(FortranUnit unit, Operation outer) {
        outer.blocks()
                .forEach(block -> block.rewrite(operation -> {
                    if (operation.is("hlfir.where")
                            && operation.inside().stream().allMatch(AssignmentParts::isPlain)) {
                        MaskedAssignments statements = new MaskedAssignments(unit);
                        statements.where(operation, null);
                        return statements.made;
                    } else if (operation.is("hlfir.forall")) {
                        return ForallAssignments.rewrite(unit, operation);
                    }
                    rewriteInside(unit, operation);
                    return List.of(operation);
                }));
    }

    /** A {@code where} or an {@code elsewhere}, which has its mask and then its statements. */
    private void where(Operation construct, @Nullable Mask outer) {
        FirCode code = new FirCode(unit, construct.location());
        List<Operation> cleanUp = new ArrayList<>();
        Mask inside = outer;
        Mask rest = outer;
        if (!construct.body().isEmpty()) {
            SsaValue written = AssignmentParts.evaluate(construct.body(), code, cleanUp);
            SsaValue control = ArraySyntax.elemental(
                    code,
                    written,
                    AssignmentParts.LOGICAL,
                    (each, indices) -> AssignmentParts.choose(
                            each,
                            outer,
                            indices,
                            then -> then.convert(ArraySyntax.element(then, written, indices), AssignmentParts.LOGICAL),
                            otherwise -> otherwise.convert(otherwise.i32(0), AssignmentParts.LOGICAL)));
            cleanUp.addFirst(new Operation("hlfir.destroy", construct.location()).taking(List.of(control)));
            Mask chosen = (each, indices) -> each.convert(ArraySyntax.element(each, control, indices), FirType.I1);
            inside = chosen;
            rest = (each, indices) -> each.differ(
                    chosen.holds(each, indices),
                    outer == null ? each.convert(each.i32(1), FirType.I1) : outer.holds(each, indices));
        }
        made.addAll(code.operations());
        for (Operation statement : construct.regions().get(1).getFirst().operations()) {
            switch (statement.name()) {
                case "hlfir.region_assign" -> assign(statement, inside);
                case "hlfir.where" -> where(statement, inside);
                case "hlfir.elsewhere" -> where(statement, rest);
                case "fir.end" -> {}
                default -> made.add(statement);
            }
        }
        made.addAll(cleanUp);
    }

    private void assign(Operation statement, @Nullable Mask mask) {
        FirCode code = new FirCode(unit, statement.location());
        List<Operation> cleanUp = new ArrayList<>();
        SsaValue from = AssignmentParts.evaluate(statement.regions().get(0), code, cleanUp);
        SsaValue to = AssignmentParts.evaluate(statement.regions().get(1), code, cleanUp);
        FirType type = to.type().element();
        SsaValue scalar = from.type().rank() == 0 && from.type().isAddress() ? code.load(from) : from;
        SsaValue merged = ArraySyntax.elemental(
                code,
                to,
                type,
                (each, indices) -> AssignmentParts.choose(
                        each,
                        mask,
                        indices,
                        then -> then.convert(
                                from.type().rank() == 0 ? scalar : ArraySyntax.element(then, from, indices), type),
                        otherwise -> ArraySyntax.element(otherwise, to, indices)));
        code.add("hlfir.assign", merged, to);
        code.add("hlfir.destroy", merged);
        made.addAll(code.operations());
        made.addAll(cleanUp);
    }
}
