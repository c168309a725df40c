package org.accrun.backend.tornado;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranslationTest {
    /** 0 opens a body that holds the load 1, 2 opens another, and 3 lies outside both. */
    private static final List<Intrinsics.Call> CALLS = List.of(
            mark(0, "#pragma unroll"),
            new Intrinsics.Call(1, 0, List.of(Exprs.i64(0)), List.of("in"), "out = a[in];\n", Type.I32, "out", ""),
            mark(2, ""),
            mark(3, ""));

    private static Intrinsics.Call mark(int number, String pragma) {
        return new Intrinsics.Call(number, Intrinsics.TOP, List.of(), List.of(), "", null, "", pragma);
    }

    private static String link(String body) {
        String lines = body.replace("; ", ";\n")
                .replace("{ ", "\n{\n")
                .replace("} ", "}\n")
                .replace("call(", "Region_intrinsic(_kernel_context, _atomics, ");
        return Translation.link("__kernel void k()\n{\n" + lines + "\n}\n", CALLS)
                .strip()
                .replaceAll("\\s+", " ");
    }

    @Test
    void putsTextInPlaceOfCallsAndKeepsLongsSigned() {
        assertEquals(
                "i64 ul_0; #pragma unroll for(;i_1 < 9;) { in = (i64)8L; out = a[in]; i_2 = out; } return;",
                link("ulong ul_0; for(;i_1 < 9;){ call(0); i_2 = call(1, 8L); } call(3); return;"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            call(0); i_2 = call(1, l_0);                       # in = l_0; out = a[in]; i_2 = out;
            for(;;){ if(!(b_0)){ break; } call(2); }           # for(;;) { if(!(b_0)) { break; } }
            if(b_0){ i_1 = 1; } else{ i_1 = 1; } i_1 = 1;      # if(b_0) { i_1 = 1; } else { i_1 = 1; } i_1 = 1;
            """)
    void acceptsWhatOnlyLooksOdd(String body, String linked) {
        assertEquals(linked, link(body));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            if(b_0){ call(0); } i_2 = call(1, l_0);            # it moved a statement out of its branch or loop
            if(b_0){ call(0); call(3); }                       # it moved a statement out of its branch or loop
            if(b_0){ call(0); } else{ call(0); }               # it repeats a branch
            if(b_0){ i_1 = 1; } else{ i_1 = 2; } i_1 = 1;      # it repeats the end of a branch
            for(;;){ call(0); if(b_0){ break; } }              # it leaves a loop early
            if(b_0){ call(0); return; } call(3);               # it returns early
            if(b_0){ call(0);                                  # its braces do not match
            f_1 = NaNF;                                        # it wrote NaN
            """)
    void refusesKnownFaults(String body, String reason) {
        assertEquals(
                reason, assertThrows(Untranslatable.class, () -> link(body)).getMessage());
    }
}
