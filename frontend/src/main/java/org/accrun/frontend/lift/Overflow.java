package org.accrun.frontend.lift;

import java.util.List;
import java.util.Locale;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;

/** The intrinsics that give a sum, difference or product together with whether it overflowed. */
final class Overflow {
    private Overflow() {}

    /** {@code intrinsic} begins like "sadd" or "umul". */
    static List<Expr> checked(String intrinsic, Part part, Expr a, Expr b) {
        boolean signed = intrinsic.startsWith("s");
        BinaryOp op = BinaryOp.valueOf(intrinsic.substring(1, 4).toUpperCase(Locale.ROOT));
        Expr result = Operators.integer(op, part, a, b, false);
        Expr wideA = widen(a, part, signed);
        Expr wideB = widen(b, part, signed);
        Expr wide = Build.op(op, wideA, wideB);
        Expr cut = Build.compare(CompareOp.NE, wide, widen(result, part, signed));
        Expr overflowed = part.bits() <= 32
                ? cut
                : part.bits() == 64
                        ? inWords(op, signed, a, b, wide)
                        : Build.op(BinaryOp.OR, cut, inWords(op, signed, wideA, wideB, wide));
        return List.of(result, overflowed);
    }

    private static Expr widen(Expr value, Part part, boolean signed) {
        return Build.resize(signed ? Build.signed(value, part) : value, Type.I64, signed);
    }

    private static Expr inWords(BinaryOp op, boolean signed, Expr a, Expr b, Expr result) {
        if (op == BinaryOp.MUL) {
            Expr high = WideIntegers.highProduct(a, b);
            if (!signed) {
                return Build.compare(CompareOp.NE, high, 0);
            }
            Expr excess =
                    Build.op(BinaryOp.ADD, Build.op(BinaryOp.AND, sign(a), b), Build.op(BinaryOp.AND, sign(b), a));
            return Build.compare(CompareOp.NE, Build.op(BinaryOp.SUB, high, excess), sign(result));
        }
        if (!signed) {
            return Build.compare(op == BinaryOp.ADD ? CompareOp.ULT : CompareOp.UGT, result, a);
        }
        Expr shouldShrink = Build.compare(op == BinaryOp.ADD ? CompareOp.SLT : CompareOp.SGT, b, 0);
        return Build.op(BinaryOp.XOR, shouldShrink, Build.compare(CompareOp.SLT, result, a));
    }

    private static Expr sign(Expr word) {
        return Build.op(BinaryOp.ASHR, word, 63);
    }
}
