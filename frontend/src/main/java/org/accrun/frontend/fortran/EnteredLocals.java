package org.accrun.frontend.fortran;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/**
 * The local variables that a procedure puts on the device without a construct. Their copies end when it returns. Left there, they
 * would be taken for those of whatever lies at that place on the stack next.
 */
final class EnteredLocals {
    private static final Set<String> VIEWS = Set.of("hlfir.designate", "fir.embox", "fir.rebox", "fir.convert");

    private EnteredLocals() {}

    /** Comes before the function's directives are lowered. */
    static void endWith(FortranUnit unit, Operation function) {
        Set<SsaValue> entered = new LinkedHashSet<>();
        for (Operation operation : function.inside()) {
            if (operation.is("acc.enter_data")) {
                DataItem.of(operation.segments().getLast()).forEach(item -> entered.add(whole(item.variable())));
            } else if (operation.is("fir.call")
                    && operation.text("callee").matches(OpenAccInterfaces.REWRITTEN + ".*(copyin|create).*")) {
                entered.add(whole(operation.operand(0)));
            }
        }
        entered.removeIf(variable -> !variable.isFrom("hlfir.declare")
                || variable.type().holdsDescriptor()
                || !variable.definer().operand(0).isFrom("fir.alloca")
                || !function.body().getFirst().operations().contains(variable.definer()));
        for (MlirBlock block : function.body()) {
            Operation last = block.operations().getLast();
            if (last.is("func.return") && !entered.isEmpty()) {
                FirCode code = new FirCode(unit, last.location());
                DirectiveCall call = new DirectiveCall(code, "exit_data", last);
                for (SsaValue variable : entered) {
                    Storage storage = new Storage(code, variable);
                    call.row(
                            "delete,ended",
                            List.of(storage.base(), storage.bytes(), code.index(0)),
                            Captures.nameOf(variable));
                }
                call.row("finalize", List.of(), "");
                call.carryOut();
                block.operations().addAll(block.operations().size() - 1, code.operations());
            }
        }
    }

    private static SsaValue whole(SsaValue part) {
        return !part.isArgument()
                        && VIEWS.contains(part.definer().name())
                        && !part.type().holdsDescriptor()
                ? whole(part.definer().operand(0))
                : part;
    }
}
