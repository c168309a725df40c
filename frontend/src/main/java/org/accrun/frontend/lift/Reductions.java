package org.accrun.frontend.lift;

import java.util.List;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Reduction.Operator;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmModule;

/** Reads the marker of a reduction clause. */
final class Reductions {
    /** The classes of number, in the order of their codes. A type's code is its bytes plus 256 times that of its class. */
    private enum Kind {
        SIGNED,
        UNSIGNED,
        FLOATING,
        BOOLEAN,
        COMPLEX
    }

    private Reductions() {}

    static Reduction of(LlvmModule module, Instruction marker, Operands operands) {
        int code = Markers.number(marker, 3);
        Kind kind = List.of(Kind.values()).get(code / 256);
        int size = code % 256;
        Expr bytes = operands.scalar(marker.arguments().get(5));
        return new Reduction.InMemory(
                Markers.text(module, marker, 1),
                operator(Markers.text(module, marker, 2), kind),
                element(kind, size),
                operands.scalar(marker.arguments().get(4)),
                bytes instanceof Expr.Const known
                        ? Build.i64(known.bits() / size)
                        : Build.op(BinaryOp.SDIV, bytes, size));
    }

    private static Type element(Kind kind, int bytes) {
        boolean real = kind == Kind.FLOATING || kind == Kind.COMPLEX;
        if (real ? bytes < 4 : bytes > 8) {
            throw new Unliftable("a reduction of numbers of " + 8 * bytes + " bits");
        }
        return !real ? Type.integer(bytes) : bytes == 4 ? Type.F32 : bytes == 8 ? Type.F64 : Type.F80;
    }

    private static Operator operator(String written, Kind kind) {
        boolean bool = kind == Kind.BOOLEAN;
        return switch (written) {
            case "+", "-" -> bool ? Operator.LOGICAL_OR : Operator.ADD;
            case "*" -> bool ? Operator.LOGICAL_AND : kind == Kind.COMPLEX ? Operator.COMPLEX_MUL : Operator.MUL;
            case "max" -> bool ? Operator.LOGICAL_OR : byKind(kind, Operator.SMAX, Operator.UMAX, Operator.FMAX);
            case "min" -> bool ? Operator.LOGICAL_AND : byKind(kind, Operator.SMIN, Operator.UMIN, Operator.FMIN);
            case "&" -> bool ? Operator.LOGICAL_AND : Operator.AND;
            case "|" -> Operator.OR;
            case "^" -> Operator.XOR;
            case "&&" -> Operator.LOGICAL_AND;
            case "||" -> Operator.LOGICAL_OR;
            default -> throw new Unliftable("the reduction operator '" + written + "'");
        };
    }

    private static Operator byKind(Kind kind, Operator signed, Operator unsigned, Operator floating) {
        return kind == Kind.SIGNED ? signed : kind == Kind.UNSIGNED ? unsigned : floating;
    }
}
