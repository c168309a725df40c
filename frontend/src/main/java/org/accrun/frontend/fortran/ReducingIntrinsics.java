package org.accrun.frontend.fortran;

import java.util.List;
import java.util.stream.IntStream;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** The intrinsics of which flang makes a call of its library, or a loop that only one thread could run. */
final class ReducingIntrinsics {
    private ReducingIntrinsics() {}

    /** Adds a loop in the place of an operation in a region, or returns false. */
    static boolean rewrite(FirCode code, Operation operation) {
        if (operation.is("hlfir.maxval") || operation.is("hlfir.minval")) {
            return operation.result().type().isReal() && extremum(code, operation);
        }
        String callee = operation.is("fir.call") ? operation.text("callee") : "";
        if (!callee.matches("_FortranA(Norm2_[48]|I(All|Any|Parity)[1248]|Parity)")) {
            return false;
        }
        SsaValue array = operation.operand(0).unconverted();
        SsaValue last = operation.operands().getLast().unconverted();
        List<SsaValue> mask = last.type().isDescriptor() && !last.isFrom("fir.absent") ? List.of(last) : List.of();
        FirType type = operation.result().type();
        SsaValue result;
        if (callee.contains("Norm2")) {
            FirType wide = FirType.of("f64");
            SsaValue sum = fold(code, array, mask, real(code, "0.0", wide), (inside, total, element) -> {
                SsaValue x = inside.convert(element, wide);
                return inside.add(
                                "arith.addf",
                                total,
                                inside.add("arith.mulf", x, x).giving(wide))
                        .giving(wide);
            });
            result = code.convert(code.add("math.sqrt", sum).giving(wide), type);
        } else {
            String operator =
                    callee.contains("All") ? "arith.andi" : callee.contains("Any") ? "arith.ori" : "arith.xori";
            result = fold(
                    code,
                    array,
                    mask,
                    code.number(callee.contains("All") ? -1 : 0, type),
                    (inside, total, element) -> inside.add(operator, total, inside.convert(element, type))
                            .giving(type));
        }
        operation.result().replaceBy(result);
        return true;
    }

    /** A NaN is passed over, unless there is nothing else. That is found out by counting the elements that are numbers. */
    private static boolean extremum(FirCode code, Operation operation) {
        FirType type = operation.result().type();
        if (type.bytes() != 4 && type.bytes() != 8) {
            return false;
        }
        boolean max = operation.is("hlfir.maxval");
        String sign = max ? "-" : "";
        String infinity = (max ? "0xFF" : "0x7F") + (type.bytes() == 4 ? "800000" : "F0000000000000");
        List<SsaValue> found = fold(
                code,
                operation.operand(0),
                operation.segments().get(2),
                List.of(real(code, infinity, type), code.i32(0)),
                (inside, totals, element) -> {
                    SsaValue isNumber = inside.add("arith.cmpf", element, element)
                            .with("predicate", "1 : i64")
                            .giving(FirType.I1);
                    return List.of(
                            inside.add(max ? "arith.maxnumf" : "arith.minnumf", totals.getFirst(), element)
                                    .giving(type),
                            inside.add(
                                            "arith.ori",
                                            totals.getLast(),
                                            inside.select(isNumber, inside.i32(2), inside.i32(1)))
                                    .giving(FirType.I32));
                });
        SsaValue empty = real(code, sign + (type.bytes() == 4 ? "3.40282347E+38" : "1.7976931348623157E+308"), type);
        SsaValue nan = real(code, type.bytes() == 4 ? "0x7FC00000" : "0x7FF8000000000000", type);
        SsaValue seen = found.getLast();
        operation
                .result()
                .replaceBy(code.select(
                        code.less(code.i32(1), seen),
                        found.getFirst(),
                        code.select(code.less(code.i32(0), seen), nan, empty)));
        return true;
    }

    private static SsaValue real(FirCode code, String value, FirType type) {
        return code.add("arith.constant").with("value", value + " : " + type).giving(type);
    }

    /** Gives what has been gathered with one more element. */
    private interface Step<T> {
        T next(FirCode code, T gathered, SsaValue element);
    }

    private static SsaValue fold(
            FirCode code, SsaValue array, List<SsaValue> mask, SsaValue start, Step<SsaValue> step) {
        return fold(
                        code,
                        array,
                        mask,
                        List.of(start),
                        (inside, totals, element) -> List.of(step.next(inside, totals.getFirst(), element)))
                .getFirst();
    }

    private static SsaValue holds(FirCode code, SsaValue mask, List<SsaValue> indices) {
        return mask.type().rank() > 0
                ? ArraySyntax.element(code, mask, indices)
                : mask.type().bytes() > 0 ? mask : code.load(new Storage(code, mask).base());
    }

    /** {@code mask} has one value or none. */
    private static List<SsaValue> fold(
            FirCode code, SsaValue array, List<SsaValue> mask, List<SsaValue> starts, Step<List<SsaValue>> step) {
        List<SsaValue> totals = starts.stream().map(code::spill).toList();
        code.loops(ArraySyntax.extents(code, array), (body, indices) -> {
            FirCode inside = body.nested();
            List<SsaValue> next = step.next(
                    inside, totals.stream().map(inside::load).toList(), ArraySyntax.element(inside, array, indices));
            IntStream.range(0, totals.size()).forEach(i -> inside.store(next.get(i), totals.get(i)));
            body.addIf(mask.isEmpty() ? null : body.convert(holds(body, mask.getFirst(), indices), FirType.I1), inside);
        });
        return totals.stream().map(code::load).toList();
    }
}
