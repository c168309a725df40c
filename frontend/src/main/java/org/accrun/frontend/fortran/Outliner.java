package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.frontend.lift.SourceNames;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** Moves each region of a module's FIR into a function of its own, which is started as clang starts an OpenMP team. */
final class Outliner {
    private Outliner() {}

    static void outline(FortranUnit unit) {
        for (Operation function : unit.functions()) {
            List<Operation> all = function.inside();
            if (all.stream().anyMatch(operation -> operation.is(Directives.REGION))) {
                Map<SsaValue, List<Operation>> users = new HashMap<>();
                all.forEach(user -> user.operands()
                        .forEach(operand -> users.computeIfAbsent(operand, _ -> new ArrayList<>())
                                .add(user)));
                function.rewriteInside(operation -> operation.is(Directives.REGION)
                        ? outline(unit, function, operation, users)
                        : List.of(operation));
            }
        }
    }

    private static List<Operation> outline(
            FortranUnit unit, Operation function, Operation region, Map<SsaValue, List<Operation>> users) {
        String name =
                unit.fresh(SourceNames.ofFortran(function.text("sym_name")).replaceAll("\\W", "") + "_region");
        List<Operation> operations = region.inside();
        Set<SsaValue> own = new HashSet<>();
        region.blocks().forEach(block -> own.addAll(block.arguments()));
        for (Operation operation : operations) {
            own.addAll(operation.results());
            operation.blocks().forEach(block -> own.addAll(block.arguments()));
        }
        FirCode host = new FirCode(unit, region.location());
        Captures captures = new Captures(host, name);
        FreeValues free = new FreeValues(captures, region, users);
        operations.forEach(operation -> operation.taking(operation.operands().stream()
                .map(operand -> own.contains(operand) ? operand : free.inside(operand, operation))
                .toList()));
        CountedLoops.rewriteInside(unit, region);
        List<MlirBlock> body = new ArrayList<>(region.body());
        FirCode.endWith(body, "func.return");
        MlirBlock entry = captures.entry();
        entry.operations().addAll(body.removeFirst().operations());
        body.addFirst(entry);
        // Any two arguments may be the same storage, as those of an `associate` are.
        Operation outlined = unit.function("_QP" + name, body, region.location())
                .with(
                        "arg_attrs",
                        entry.arguments().stream()
                                .map(argument -> argument.type().isAddress() ? "{fir.target}" : "{}")
                                .toList()
                                .toString());
        captures.start(host.address("_QP" + name, FirType.of(outlined.get("function_type"))));
        return host.operations();
    }
}
