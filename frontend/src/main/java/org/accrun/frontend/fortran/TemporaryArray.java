package org.accrun.frontend.fortran;

import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** An array that is filled where it is made. flang may compute an expression's elements later, where they are used. */
record TemporaryArray(SsaValue array, Operation release) {
    static TemporaryArray of(
            FirCode code, List<SsaValue> extents, FirType type, BiFunction<FirCode, List<SsaValue>, SsaValue> element) {
        FirType whole = type.array(Collections.nCopies(extents.size(), "?"));
        SsaValue memory = code.allocate(whole, extents);
        SsaValue array = code.describe(memory, List.of(code.shape(extents)), List.of(), whole.in("box"));
        code.loops(
                extents,
                (each, indices) -> each.add(
                        "hlfir.assign", element.apply(each, indices), ArraySyntax.address(each, array, indices)));
        return new TemporaryArray(array, code.nested().add("fir.freemem", memory));
    }
}
