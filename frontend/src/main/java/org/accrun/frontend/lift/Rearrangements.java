package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Value;

/** The instructions that take aggregates and vectors apart and put them together. */
final class Rearrangements {
    private final Operands operands;

    Rearrangements(Operands operands) {
        this.operands = operands;
    }

    List<Expr> evaluate(Instruction instruction) {
        List<Value> values = instruction.operands();
        List<Expr> whole = operands.parts(values.getFirst());
        return switch (instruction.opcode()) {
            case "bitcast" -> bitcast(whole, Part.all(values.getFirst().type()), Part.all(instruction.type()));
            case "shufflevector" -> {
                List<Expr> both = operands.parts(values.subList(0, 2));
                yield operands.parts(values.get(2)).stream()
                        .map(lane -> both.get((int) ((Expr.Const) lane).bits()))
                        .toList();
            }
            case "extractvalue", "extractelement" -> {
                int first = firstPart(values.getFirst().type(), values.subList(1, values.size()));
                yield whole.subList(first, first + Part.all(instruction.type()).size());
            }
            default -> {
                int first = firstPart(instruction.type(), values.subList(2, values.size()));
                List<Expr> result = new ArrayList<>(whole);
                Collections.copy(result.subList(first, result.size()), operands.parts(values.get(1)));
                yield result;
            }
        };
    }

    private static int firstPart(LlvmType whole, List<Value> indices) {
        LlvmType type = whole;
        int first = 0;
        for (Value index : indices) {
            if (!(index instanceof Value.Int known)) {
                throw new Unliftable("a variable subscript of a vector");
            }
            for (int i = 0; i < known.value(); i++) {
                first += Part.all(type.member(i)).size();
            }
            type = type.member(known.value());
        }
        return first;
    }

    /** The lanes of both sides lie next to each other, lowest bits first. */
    private static List<Expr> bitcast(List<Expr> values, List<Part> from, List<Part> to) {
        int fromBits = from.getFirst().bits();
        int toBits = to.getFirst().bits();
        if (fromBits % toBits != 0 && toBits % fromBits != 0) {
            throw new Unliftable("a cast between vectors of " + fromBits + " and " + toBits + " bits");
        }
        List<Expr> result = new ArrayList<>();
        for (int lane = 0; lane < to.size(); lane++) {
            int start = lane * toBits;
            Expr bits = Build.bitsOf(values.get(start / fromBits));
            if (start % fromBits > 0) {
                bits = Build.op(BinaryOp.LSHR, bits, start % fromBits);
            }
            for (int shift = fromBits; shift < toBits; shift += fromBits) {
                Expr next = Build.resize(Build.bitsOf(values.get((start + shift) / fromBits)), Type.I64, false);
                bits = Build.op(BinaryOp.OR, Build.resize(bits, Type.I64, false), Build.op(BinaryOp.SHL, next, shift));
            }
            result.add(Build.fromBits(bits, to.get(lane)));
        }
        return result;
    }
}
