package org.accrun.frontend.lift;

import java.util.List;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Reduction.Operator;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Value;

/** Reads the marker of a reduction clause. */
final class Reductions {
    /** The classes of number, in the order of their codes. A type's code is its bytes plus 256 times that of its class. */
    enum Kind {
        SIGNED,
        UNSIGNED,
        FLOATING,
        BOOLEAN,
        COMPLEX
    }

    private Reductions() {}

    /** One reduction, or for a struct one for each run of like members. */
    static List<Reduction> of(LlvmModule module, Instruction marker, Operands operands) {
        String name = Markers.text(module, marker, 1);
        String operator = Markers.text(module, marker, 2);
        int code = Markers.number(marker, 3);
        Expr address = operands.scalar(marker.arguments().get(4));
        Expr bytes = operands.scalar(marker.arguments().get(5));
        if (code != 0) {
            return List.of(
                    reduction(name, operator, List.of(Kind.values()).get(code / 256), code % 256, address, bytes));
        }
        Value.Global witness = (Value.Global) marker.arguments().get(6);
        SourceType struct = SourceType.ofVariable(
                        module.global(witness.name()).orElseThrow().variable())
                .base();
        ReducedMembers members = new ReducedMembers(name, operator, Positions.of(marker.location()));
        return members.runs(struct, bytes).stream()
                .map(run -> reduction(
                        name,
                        operator,
                        run.kind(),
                        run.size(),
                        run.offset() == 0 ? address : new Expr.Offset(address, Build.i64(run.offset())),
                        members.isUniform() ? bytes : Build.i64(run.bytes())))
                .toList();
    }

    private static Reduction reduction(String name, String operator, Kind kind, int size, Expr address, Expr bytes) {
        return new Reduction.InMemory(
                name,
                operator(operator, kind),
                element(kind, size),
                address,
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
