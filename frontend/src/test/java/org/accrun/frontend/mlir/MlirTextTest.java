package org.accrun.frontend.mlir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class MlirTextTest {
    private static final String MODULE = """
            "builtin.module"() ({
              "func.func"() <{function_type = (!fir.ref<!fir.array<?xf64>>) -> (), sym_name = "a \\22}\\22 b"}> ({
              ^bb0(%arg0: !fir.ref<!fir.array<?xf64>> loc("a.f90":1:1)):
                %0:2 = "hlfir.declare"(%arg0) : (!fir.ref<!fir.array<?xf64>>) -> (!fir.box<!fir.array<?xf64>>, i64) loc("a.f90":2:3)
                "cf.br"(%0#1)[^bb1] : (i64) -> () loc(unknown)
              ^bb1(%1: i64 loc(unknown)):
                "func.return"() : () -> () loc("a.f90":3:1)
              }) : () -> () loc("a.f90":1:1)
            }) : () -> () loc("a.f90":0:0)
            """;

    @Test
    void valuesAreLinkedToTheirUses() {
        Operation function =
                MlirReader.read(MODULE).body().getFirst().operations().getFirst();
        assertEquals("a \"}\" b", function.text("sym_name"));
        MlirBlock entry = function.body().getFirst();
        List<Operation> operations = entry.operations();
        assertSame(entry.arguments().getFirst(), operations.getFirst().operand(0));
        assertEquals("i64", operations.getLast().operand(0).type().text());
    }

    @Test
    void operationsAreWrittenWithTheirTypesAndPlaces() {
        String written = MlirWriter.write(MlirReader.read(MODULE));
        assertTrue(written.contains("-> (!fir.box<!fir.array<?xf64>>, i64) loc(\"a.f90\":2:3)"), written);
        assertTrue(written.contains("sym_name = \"a \\22}\\22 b\""), written);
    }
}
