package org.accrun.frontend.lift;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.LlvmType.Primitive;
import org.accrun.frontend.llvm.Value;

/**
 * Calls of functions. Aggregates are passed as their parts, and a result of several parts is stored through an extra
 * first parameter.
 */
final class Calls {
    private static final Set<String> WITHOUT_EFFECT = Set.of(
            "lifetime.start",
            "lifetime.end",
            "assume",
            "experimental.noalias.scope.decl",
            "stacksave",
            "stackrestore",
            "invariant.start",
            "invariant.end",
            "prefetch",
            "donothing",
            "var.annotation",
            "va_end");
    private static final Map<String, Expr.Question> QUESTIONS = Map.of(
            "__accrun_device_type", Expr.Question.DEVICE_TYPE,
            "__accrun_group_index", Expr.Question.GROUP_INDEX,
            "__accrun_group_count", Expr.Question.GROUP_COUNT);

    private final Scope scope;
    private final LiftedCode code;
    private final Operands operands;
    private final Memory memory;

    Calls(Scope scope, LiftedCode code, Operands operands, Memory memory) {
        this.scope = scope;
        this.code = code;
        this.operands = operands;
        this.memory = memory;
    }

    static boolean returnsInMemory(LlvmType result) {
        return Part.all(result).size() > 1;
    }

    void lift(Instruction call) {
        String name = call.callee();
        Optional<String> stop = Stops.message(name);
        if (stop.isPresent()) {
            code.add(new Stmt.Trap(stop.get() + assertion(call), code.position()));
        } else if (name.isEmpty()) {
            operands.define(
                    call, call(operands.scalar(call.operand(0)), call.type(), operands.parts(call.arguments())));
        } else if (!WITHOUT_EFFECT.contains(Intrinsics.stem(name))) {
            operands.define(call, direct(call));
        }
    }

    private String assertion(Instruction call) {
        return Set.of("__assert_fail", "_FortranAReportFatalUserError", "__accrun_fortran_error")
                        .contains(call.callee())
                ? scope.module()
                        .string(call.operand(1))
                        .map(text -> ": " + new String(text, StandardCharsets.UTF_8))
                        .orElse("")
                : "";
    }

    private List<Expr> direct(Instruction call) {
        String name = call.callee();
        String spelled = ((Value.Global) call.operand(0)).name();
        if (QUESTIONS.containsKey(name)) {
            return List.of(new Expr.Query(QUESTIONS.get(name)));
        }
        if (Intrinsics.stem(name).equals("frexp")) {
            return frexp(operands.scalar(call.operand(1)));
        }
        if ((name.equals("malloc") || name.equals("realloc")) && Notation.of(code.position()) == Notation.FORTRAN) {
            throw new Unliftable("allocating this array or intermediate result");
        }
        Optional<List<Expr>> computed =
                scope.module().defines(spelled) ? Optional.empty() : Intrinsics.evaluate(call, operands);
        if (computed.isPresent()) {
            return computed.get();
        }
        Expr.Symbol callee = scope.callee(
                spelled, call.type(), call.arguments().stream().map(Value::type).toList());
        return call(callee, call.type(), operands.parts(call.arguments()));
    }

    private List<Expr> frexp(Expr x) {
        Var exponent = code.allocate(4);
        Expr wide = x.type() == Type.F64 ? x : new Expr.Convert(ConvertOp.FLOAT_RESIZE, Type.F64, x);
        Expr.Symbol callee = scope.callee("@frexp", Primitive.DOUBLE, List.of(Primitive.DOUBLE, Primitive.POINTER));
        Expr fraction = call(callee, Primitive.DOUBLE, List.of(wide, exponent)).getFirst();
        return List.of(
                x.type() == Type.F64 ? fraction : new Expr.Convert(ConvertOp.FLOAT_RESIZE, x.type(), fraction),
                memory.load(Memory.internal(exponent), Part.of(Type.I32)));
    }

    private List<Expr> call(Expr callee, LlvmType result, List<Expr> arguments) {
        if (returnsInMemory(result)) {
            Var storage = code.allocate(result.bytes());
            List<Expr> all =
                    Stream.concat(Stream.of(storage), arguments.stream()).toList();
            code.add(new Stmt.Call(null, callee, all, code.position()));
            return memory.load(Memory.internal(storage), result);
        }
        List<Var> value =
                Part.types(result).stream().map(type -> code.variable("", type)).toList();
        code.add(new Stmt.Call(value.isEmpty() ? null : value.getFirst(), callee, arguments, code.position()));
        return List.copyOf(value);
    }
}
