package org.accrun.compiler.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.PlannedRegion;
import org.accrun.compiler.analysis.Extent;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever a proof says of a launch that passes its guard, an analysis of that launch alone says too. */
class ProverTest {
    private static final int LAUNCHES = 600;

    /** The loop is {@code for (i = from; i < to; i++) a[target] = a[source]}, where {@code k} counts the launches. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            k +! 1     ; 500            ; i *! 500 +! k ; k *! 500 +! k     ; 8
            0          ; k              ; i             ; i +! 300          ; 30
            0          ; 100            ; i +! k        ; i +! 300          ; 120
            k          ; k *! 2         ; i             ; i -! k            ; 12
            0          ; 100            ; i +! k *! k   ; i                 ; 40
            k & 7      ; 50             ; i +! (k & 1) *! 64 ; i +! 128     ; 12
            0          ; 10             ; i *! (k & 3)  ; 100               ; 8
            """)
    void aProofCoversManyLaunchesAndHoldsForEach(String from, String to, String target, String source, int mostProofs) {
        PlannedRegion region = new PlannedRegion("kernels", 1 << 20, """
                k:i32 = narrow<i32>(i64[s])
                i:i32 = %s
                loop L1 @2:1 {
                  if i >= %s { break L1 }
                  v:i32 = a{%s}
                  a{%s} = v +! 1
                  i = i +! 1
                }""".formatted(from, to, source, target));
        Nest nest = region.nest();
        Prover prover = new Prover(nest);
        List<Proof> proofs = new ArrayList<>();
        long[] previous = new long[nest.steering().size()];
        for (int k = 0; k < LAUNCHES; k++) {
            long[] values = region.steering(k);
            Proof exact = Proof.of(nest, values);
            Proof proof = proofs.stream()
                    .filter(each -> each.covers(values))
                    .findFirst()
                    .orElse(null);
            if (proof == null) {
                prover.visit(values);
                proof = prover.widen(
                        exact, values, previous, range -> isParallel(nest, range) == isParallel(nest, exact.sample()));
                proofs.add(proof);
            }
            assertTrue(proof.covers(values));
            assertTrue(!isParallel(nest, proof.range()) || isParallel(nest, exact.sample()), "launch " + k);
            for (Var root : nest.pointers()) {
                assertEquals(
                        ends(exact.touched(root).get()),
                        ends(proof.touched(root).get()),
                        "launch " + k);
                assertEquals(
                        ends(exact.written(root).get()),
                        ends(proof.written(root).get()),
                        "launch " + k);
            }
            previous = values;
        }
        assertTrue(proofs.size() <= mostProofs, proofs.size() + " proofs");
    }

    private static boolean isParallel(Nest nest, Footprint footprint) {
        return new Parallelism(nest, footprint, List.of()).isParallel(nest.top());
    }

    private static List<Long> ends(Extent extent) {
        return List.of(extent.low(), extent.high(), extent.certainLow(), extent.certainHigh());
    }
}
