package org.accrun.frontend.fortran;

import java.util.Map;
import java.util.Objects;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirScanner;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** Marks the variables of reductions. The loop then works on the variable itself. */
final class ReductionMarkers {
    /** Both {@code .eqv.} and {@code .neqv.} flip a variable or leave it, so the flips of all iterations add up by exclusive or. */
    private static final Map<String, String> OPERATORS = Map.ofEntries(
            Map.entry("add", "+"),
            Map.entry("mul", "*"),
            Map.entry("multiply", "*"),
            Map.entry("max", "max"),
            Map.entry("min", "min"),
            Map.entry("iand", "&"),
            Map.entry("ior", "|"),
            Map.entry("xor", "^"),
            Map.entry("ieor", "^"),
            Map.entry("eqv", "^"),
            Map.entry("neqv", "^"),
            Map.entry("land", "&&"),
            Map.entry("and", "&&"),
            Map.entry("lor", "||"),
            Map.entry("or", "||"));

    private ReductionMarkers() {}

    /** {@code id} is that of the loop, or 0 for a compute construct. */
    static void mark(FirCode code, int id, DataItem item) {
        Operation recipe = code.unit().symbol(item.entry().text("recipe")).orElseThrow();
        String operator = MlirScanner.word(recipe.get("reductionOperator"));
        if (!item.isSection()) {
            markWhole(code, id, item.variable(), operator, item.entry());
            return;
        }
        Storage storage = new Storage(code, item.variable());
        SsaValue first = code.index(0);
        SsaValue bytes = storage.elementBytes();
        for (int d = 0; d < storage.rank(); d++) {
            DataItem.Range range = item.range(code, storage, d);
            first = code.plus(first, code.times(range.first(), storage.stride(d)));
            bytes = code.plus(bytes, code.times(code.minus(range.length(), code.index(1)), storage.stride(d)));
        }
        call(
                code,
                id,
                item.variable(),
                operator,
                item.entry(),
                code.offset(storage.base(), first),
                code.atLeastZero(bytes));
    }

    static void markWhole(FirCode code, int id, SsaValue variable, String operator, Operation clause) {
        if (variable.type().isAddress() && variable.type().held().bytes() > 0) {
            call(
                    code,
                    id,
                    variable,
                    operator,
                    clause,
                    variable,
                    code.index(variable.type().held().bytes()));
        } else {
            Storage storage = new Storage(code, variable);
            call(code, id, variable, operator, clause, storage.base(), storage.bytes());
        }
    }

    private static void call(
            FirCode code,
            int id,
            SsaValue variable,
            String operator,
            Operation clause,
            SsaValue address,
            SsaValue bytes) {
        String name = clause.has("name") ? new DataItem(clause).name() : Captures.nameOf(variable);
        FirType element = variable.type().element();
        if (element.bytes() == 0 || !OPERATORS.containsKey(operator)) {
            throw code.unit().refusal(clause, "the reduction of " + name + " needs numbers or logicals");
        }
        // The codes of the lifter: 256 times the class of number, plus the bytes of one, or of a part of a complex one.
        int type = element.is("complex")
                ? 4 * 256 + element.held().bytes()
                : (element.isReal() ? 2 * 256 : 0) + element.bytes();
        code.call(
                "__accrun_reduction",
                null,
                code.i32(id),
                code.string(name),
                code.string(Objects.requireNonNull(OPERATORS.get(operator))),
                code.i32(type),
                address,
                bytes,
                code.nothing());
    }
}
