package org.accrun.frontend.fortran;

import java.util.List;
import java.util.stream.Stream;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** The {@code atomic} construct. Being atomic is also right where {@code if} waives it. */
final class AtomicStatements {
    private AtomicStatements() {}

    /** OpenMP's operations have the same forms, and flang lowers those. */
    static void lower(FirCode code, Operation operation) {
        if (operation.is("acc.atomic.update")
                && addByParts(code, operation.operand(0), operation.body().getFirst())) {
            return;
        }
        for (Operation part :
                Stream.concat(Stream.of(operation), operation.inside().stream()).toList()) {
            if (part.name().startsWith("acc.atomic.")) {
                part.taking(part.operands()
                        .subList(0, part.is("acc.atomic.capture") ? 0 : part.is("acc.atomic.update") ? 1 : 2));
            }
            part.rename(part.name().replaceFirst("^acc\\.", "omp."));
        }
        code.operations().add(operation);
    }

    /** No device updates a whole complex number at once, but a sum is the same if each part is updated by itself. */
    private static boolean addByParts(FirCode code, SsaValue address, MlirBlock update) {
        SsaValue old = update.arguments().getFirst();
        List<Operation> all = update.operations();
        SsaValue result = all.getLast().operand(0);
        boolean adds = result.isFrom("fir.addc");
        if (!adds && !result.isFrom("fir.subc")) {
            return false;
        }
        Operation sum = result.definer();
        int side = sum.operands().indexOf(old);
        if (side < 0
                || (side == 1 && !adds)
                || all.stream()
                                .flatMap(each -> each.operands().stream())
                                .filter(old::equals)
                                .count()
                        > 1) {
            return false;
        }
        all.subList(0, all.size() - 1).stream()
                .filter(each -> !each.equals(sum))
                .forEach(code.operations()::add);
        FirType real = old.type().held();
        SsaValue change = code.spill(sum.operand(1 - side));
        for (int part = 0; part < 2; part++) {
            SsaValue distance = code.index((long) part * real.bytes());
            SsaValue amount = code.load(code.convert(code.offset(change, distance), real.in("ref")));
            SsaValue place = code.convert(code.offset(address, distance), real.in("ref"));
            MlirBlock body = new MlirBlock();
            FirCode inside = code.nested();
            inside.add(
                    "omp.yield",
                    inside.add(adds ? "arith.addf" : "arith.subf", body.addArgument(real), amount)
                            .giving(real));
            body.operations().addAll(inside.operations());
            code.add("omp.atomic.update", place).holding(List.of(body));
        }
        return true;
    }
}
