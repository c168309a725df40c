package org.accrun.frontend.lift;

import java.util.List;
import java.util.Locale;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.llvm.Instruction;

/** Arithmetic on 128-bit integers, each a low and a high word. It covers what hashes and random generators use. */
final class WideIntegers {
    private WideIntegers() {}

    static List<Expr> evaluate(Instruction instruction, Operands operands) {
        List<Expr> a = operands.parts(instruction.operand(0));
        List<Expr> b = operands.parts(instruction.operands().getLast());
        return switch (instruction.opcode()) {
            case "trunc" -> List.of(Build.fromBits(a.getFirst(), Part.first(instruction.type())));
            case "zext" -> List.of(Build.resize(a.getFirst(), Type.I64, false), Build.i64(0));
            case "sext" -> {
                Expr low = Build.resize(
                        Build.signed(
                                a.getFirst(), Part.first(instruction.operand(0).type())),
                        Type.I64,
                        true);
                yield List.of(low, Build.op(BinaryOp.ASHR, low, 63));
            }
            case "and", "or", "xor" -> {
                BinaryOp op = BinaryOp.valueOf(instruction.opcode().toUpperCase(Locale.ROOT));
                yield List.of(Build.op(op, a.get(0), b.get(0)), Build.op(op, a.get(1), b.get(1)));
            }
            case "add" -> withCarry(BinaryOp.ADD, a, b, Build.compare(CompareOp.UGT, a.get(0), Build.not(b.get(0))));
            case "sub" -> withCarry(BinaryOp.SUB, a, b, Build.compare(CompareOp.ULT, a.get(0), b.get(0)));
            case "mul" -> {
                Expr crossed = sum(product(a.get(0), b.get(1)), product(a.get(1), b.get(0)));
                yield List.of(product(a.get(0), b.get(0)), sum(highProduct(a.get(0), b.get(0)), crossed));
            }
            case "shl" -> shift(BinaryOp.SHL, a.get(0), a.get(1), b.get(0));
            case "lshr" -> shift(BinaryOp.LSHR, a.get(1), a.get(0), b.get(0)).reversed();
            case "ashr" -> shift(BinaryOp.ASHR, a.get(1), a.get(0), b.get(0)).reversed();
            case "icmp" -> List.of(compare(instruction.modifiers().getLast().toUpperCase(Locale.ROOT), a, b));
            default -> throw new Unliftable("'" + instruction.opcode() + "' on 128-bit integers");
        };
    }

    /** The high word of the unsigned product of two words. */
    static Expr highProduct(Expr a, Expr b) {
        Expr middle = sum(product(upper(a), lower(b)), upper(product(lower(a), lower(b))));
        Expr other = sum(product(lower(a), upper(b)), lower(middle));
        return sum(sum(product(upper(a), upper(b)), upper(middle)), upper(other));
    }

    private static List<Expr> withCarry(BinaryOp op, List<Expr> a, List<Expr> b, Expr carry) {
        Expr high = Build.op(op, Build.op(op, a.get(1), b.get(1)), Build.resize(carry, Type.I64, false));
        return List.of(Build.op(op, a.get(0), b.get(0)), high);
    }

    /** The new values of the word that bits leave and of the word that they enter. */
    private static List<Expr> shift(BinaryOp op, Expr source, Expr target, Expr amount) {
        BinaryOp along = op == BinaryOp.SHL ? BinaryOp.SHL : BinaryOp.LSHR;
        BinaryOp against = op == BinaryOp.SHL ? BinaryOp.LSHR : BinaryOp.SHL;
        Expr within = Build.op(BinaryOp.AND, amount, 63);
        Expr far = Build.compare(CompareOp.UGE, amount, 64);
        Expr moved = Build.op(op, source, within);
        // In two steps, because a shift by 64 has no defined result.
        Expr crossing = Build.op(against, Build.op(against, source, 1), Build.op(BinaryOp.XOR, within, 63));
        Expr emptied = op == BinaryOp.ASHR ? Build.op(op, source, 63) : Build.i64(0);
        return List.of(
                new Expr.Select(far, emptied, moved),
                new Expr.Select(far, moved, Build.op(BinaryOp.OR, Build.op(along, target, within), crossing)));
    }

    private static Expr compare(String predicate, List<Expr> a, List<Expr> b) {
        return new Expr.Select(
                Build.compare(CompareOp.EQ, a.get(1), b.get(1)),
                Build.compare(CompareOp.valueOf(predicate.replace('S', 'U')), a.get(0), b.get(0)),
                Build.compare(CompareOp.valueOf(predicate), a.get(1), b.get(1)));
    }

    private static Expr sum(Expr a, Expr b) {
        return Build.op(BinaryOp.ADD, a, b);
    }

    private static Expr product(Expr a, Expr b) {
        return Build.op(BinaryOp.MUL, a, b);
    }

    private static Expr lower(Expr word) {
        return Build.op(BinaryOp.AND, word, 0xffffffffL);
    }

    private static Expr upper(Expr word) {
        return Build.op(BinaryOp.LSHR, word, 32);
    }
}
