package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code where} into plain assignments that keep the old value outside the mask. flang would pack the values inside the mask
 * into a list, which only one thread can do.
 */
final class MaskedAssignments {
    static final FirType LOGICAL = FirType.of("!fir.logical<1>");

    /** Whether the element at these indices is to be assigned. */
    interface Mask {
        SsaValue holds(FirCode code, List<SsaValue> indices);
    }

    private final FortranUnit unit;
    private final List<Operation> made = new ArrayList<>();

    private MaskedAssignments(FortranUnit unit) {
        this.unit = unit;
    }

    static void rewriteInside(FortranUnit unit, Operation outer) {
        outer.blocks()
                .forEach(block -> block.rewrite(operation -> {
                    if (operation.is("hlfir.where")
                            && operation.inside().stream().allMatch(MaskedAssignments::isPlain)) {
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

    /** A {@code where} or an {@code elsewhere}, which has its mask and then its statements. */
    private void where(Operation construct, @Nullable Mask outer) {
        FirCode code = new FirCode(unit, construct.location());
        List<Operation> cleanUp = new ArrayList<>();
        Mask inside = outer;
        Mask rest = outer;
        if (!construct.body().isEmpty()) {
            SsaValue written = evaluate(construct.body(), code, cleanUp);
            SsaValue control = ArraySyntax.elemental(
                    code,
                    written,
                    LOGICAL,
                    (each, indices) -> choose(
                            each,
                            outer,
                            indices,
                            then -> then.convert(ArraySyntax.element(then, written, indices), LOGICAL),
                            otherwise -> otherwise.convert(otherwise.i32(0), LOGICAL)));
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
        SsaValue from = evaluate(statement.regions().get(0), code, cleanUp);
        SsaValue to = evaluate(statement.regions().get(1), code, cleanUp);
        FirType type = to.type().element();
        SsaValue scalar = from.type().rank() == 0 && from.type().isAddress() ? code.load(from) : from;
        SsaValue merged = ArraySyntax.elemental(
                code,
                to,
                type,
                (each, indices) -> choose(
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
