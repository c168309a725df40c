package org.accrun.frontend.fortran;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/**
 * The local numbers that a procedure reads and never sets, as happens when a name lacks its declaration. Under other compilers they
 * tend to be 0. The optimiser would drop whatever depends on them, so they are made 0, with a warning.
 */
final class UnsetVariables {
    private UnsetVariables() {}

    static void clear(FortranUnit unit, Operation function) {
        Map<SsaValue, Operation> reads = new HashMap<>();
        Set<SsaValue> others = new HashSet<>();
        for (Operation user : function.inside()) {
            if (user.is("fir.load")) {
                reads.putIfAbsent(user.operand(0), user);
            } else {
                others.addAll(user.operands());
            }
        }
        function.body().getFirst().rewrite(operation -> {
            if (!operation.is("hlfir.declare")
                    || operation.has("fortran_attrs")
                    || !operation.operand(0).isFrom("fir.alloca")
                    || !operation.operand(0).definer().has("uniq_name")
                    || operation.operand(0).type().held().bytes() == 0
                    || !Collections.disjoint(others, operation.results())
                    || !(reads.get(operation.result()) instanceof Operation read)) {
                return List.of(operation);
            }
            unit.warn(
                    read, Captures.nameOf(operation.result()) + " is used here and never set; accrun takes it to be 0");
            FirCode code = new FirCode(unit, operation.location());
            code.operations().add(operation);
            code.store(
                    code.add("fir.zero_bits").giving(operation.result().type().held()), operation.result());
            return code.operations();
        });
    }
}
