package org.accrun.compiler.emit.c;

import java.util.List;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;
import org.jspecify.annotations.Nullable;

/**
 * {@code 1.0f / sqrtf(x)} in CUDA, with both operations correctly rounded. NVIDIA's own code for each has a branch for
 * extreme values, across which nothing is scheduled; this scales those instead.
 */
final class ReciprocalRoot {
    /** NVRTC defines the macro without --use_fast_math too, as 0. */
    private static final String BODY = """
            #if __USE_FAST_MATH__
            return rsqrtf(x);
            #else
            bool tiny = x < 0x1p-100f;
            if (tiny) x *= 0x1p100f;
            f32 guess, result;
            asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
            f32 root = __fmul_rn(x, guess);
            root = fmaf(fmaf(-root, root, x), __fmul_rn(guess, 0.5f), root);
            asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(root));
            result = fmaf(fmaf(-root, result, 1.0f), result, result);
            if (tiny) result *= 0x1p50f;
            return result == result ? result : guess;
            #endif
            """;

    private ReciprocalRoot() {}

    /** The {@code x} of a division that has this form, or null. */
    static @Nullable Expr operand(Expr.Binary division, Dialect dialect) {
        return (dialect == Dialect.CUDA
                        && division.type() == Type.F32
                        && Exprs.isConstant(division.left(), Float.floatToRawIntBits(1))
                        && division.right() instanceof Expr.Apply(MathFunction function, List<Expr> operands)
                        && function == MathFunction.SQRT)
                ? operands.getFirst()
                : null;
    }

    static String define(Preamble preamble) {
        return preamble.function("f32", "reciprocal_root", "f32 x", BODY);
    }
}
