package org.accrun.frontend.lift;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Value;

/** Gives each SSA value of a function its variables, one for each {@link Part}, and each constant its expressions. */
final class Operands {
    private final LiftedCode code;
    private final Scope scope;
    private final Declarations declarations;
    private final Map<String, List<Var>> variables = new HashMap<>();

    Operands(LiftedCode code, Scope scope, Declarations declarations) {
        this.code = code;
        this.scope = scope;
        this.declarations = declarations;
    }

    List<Var> variables(Value.Local value) {
        return variables.computeIfAbsent(
                value.name(),
                name -> Part.all(value.type()).stream()
                        .map(part -> code.variable(declarations.name(name), part.type()))
                        .toList());
    }

    /** The variable of an instruction whose result is a scalar. */
    Var result(Instruction instruction) {
        return variables(instruction.value()).getFirst();
    }

    /** Assigns the result of an instruction. */
    void define(Instruction instruction, List<? extends Expr> parts) {
        if (!instruction.result().isEmpty()) {
            List<Var> targets = variables(instruction.value());
            for (int i = 0; i < targets.size(); i++) {
                code.add(new Stmt.Assign(targets.get(i), parts.get(i)));
            }
        }
    }

    Expr scalar(Value value) {
        List<Expr> parts = parts(value);
        if (parts.size() != 1) {
            throw new Unliftable("this operation on a value of type " + value.type());
        }
        return parts.getFirst();
    }

    List<Expr> parts(List<Value> values) {
        return values.stream().flatMap(value -> parts(value).stream()).toList();
    }

    List<Expr> parts(Value value) {
        return switch (value) {
            case Value.Local local -> List.copyOf(variables(local));
            case Value.Global global -> List.of(scope.address(global.name()));
            case Value.Int(LlvmType type, long low, long high) -> {
                Part part = Part.first(type);
                yield type.bytes() > 8
                        ? List.of(Build.i64(low), Build.i64(high))
                        : List.of(new Expr.Const(part.type(), part.isOdd() ? low & ((1L << part.bits()) - 1) : low));
            }
            case Value.Real real -> List.of(Build.real(Part.first(real.type()).type(), real.value()));
            case Value.Zero _, Value.Undefined _ ->
                Part.types(value.type()).stream()
                        .<Expr>map(type -> new Expr.Const(type, 0))
                        .toList();
            case Value.Aggregate aggregate -> parts(aggregate.members());
            case Value.Opaque opaque ->
                parts(opaque.characters().orElseThrow(() -> new Unliftable("this constant of type " + opaque.type())));
            case Value.Computed computed -> new Operators(this).evaluate(computed.instruction());
        };
    }
}
