package org.accrun.frontend.lift;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Value;

/** Fortran's {@code print *}, which is a call for each item between one that begins the statement and one that ends it. */
final class ListOutput {
    private static final String BEGIN = "_FortranAioBeginExternalListOutput";
    private static final String END = "_FortranAioEndIoStatement";
    private static final Map<String, String> CONVERSIONS = Map.of(
            "Integer8",
            " %d",
            "Integer16",
            " %d",
            "Integer32",
            " %d",
            "Integer64",
            " %ld",
            "Real32",
            " %.8g",
            "Real64",
            " %.16g",
            "Complex32",
            " (%.8g,%.8g)",
            "Complex64",
            " (%.16g,%.16g)",
            "Logical",
            " %c",
            "Ascii",
            " %.*s");

    private final LlvmModule module;
    private final LiftedCode code;
    private final Operands operands;
    private final Map<Value, List<Instruction>> statements = new HashMap<>();

    /** Only a statement whose calls all lie in one block is known. */
    ListOutput(LlvmModule module, LiftedCode code, Operands operands, List<BasicBlock> blocks) {
        this.module = module;
        this.code = code;
        this.operands = operands;
        for (BasicBlock block : blocks) {
            Map<Value, List<Instruction>> open = new HashMap<>();
            for (Instruction call : block.instructions()) {
                if (call.callee().equals(BEGIN)
                        && call.operand(1) instanceof Value.Int unit
                        && (unit.value() == 6 || unit.value() == 0)) {
                    open.put(call.value(), new ArrayList<>(List.of(call)));
                } else if (call.callee().startsWith("_FortranAio")
                        && open.get(call.operand(1)) instanceof List<Instruction> calls) {
                    calls.add(call);
                    if (call.callee().equals(END)
                            && calls.subList(1, calls.size() - 1).stream()
                                    .allMatch(item -> CONVERSIONS.containsKey(kind(item)))) {
                        statements.put(call.operand(1), calls);
                    }
                }
            }
        }
    }

    private static String kind(Instruction item) {
        return item.callee().replace("_FortranAioOutput", "");
    }

    /** Whether the call is part of such a statement. The last one prints it all. */
    boolean absorbs(Instruction call) {
        if (!call.callee().startsWith("_FortranAio")
                || !(statements.get(call.callee().equals(BEGIN) ? call.value() : call.operand(1))
                        instanceof List<Instruction> calls)) {
            return false;
        }
        if (call.callee().equals(END)) {
            StringBuilder format = new StringBuilder(
                    ((Value.Int) calls.getFirst().operand(1)).value() == 0 ? Stmt.Print.TO_ERRORS : "");
            List<Expr> arguments = new ArrayList<>();
            calls.subList(1, calls.size() - 1).forEach(item -> format.append(item(item, arguments)));
            code.add(new Stmt.Print(format + "\n", arguments, code.position()));
        }
        return true;
    }

    private String item(Instruction item, List<Expr> arguments) {
        List<Value> values = item.arguments().subList(1, item.arguments().size());
        if (kind(item).equals("Ascii")) {
            Optional<byte[]> literal = module.string(values.getFirst())
                    .filter(bytes -> values.getLast() instanceof Value.Int length && length.value() == bytes.length);
            if (literal.isPresent()) {
                return " "
                        + new String(literal.get(), StandardCharsets.ISO_8859_1)
                                .replace("%", "%%")
                                .replaceAll("[\\x80-\\xff]", "%$0");
            }
            arguments.addAll(List.of(
                    Build.resize(operands.scalar(values.getLast()), Type.I32, true),
                    operands.scalar(values.getFirst())));
        } else {
            for (Expr value : operands.parts(values)) {
                arguments.add(
                        kind(item).equals("Logical")
                                ? new Expr.Select(value, Exprs.constant(Type.I32, 'T'), Exprs.constant(Type.I32, 'F'))
                                : value.type() == Type.F32
                                        ? new Expr.Convert(ConvertOp.FLOAT_RESIZE, Type.F64, value)
                                        : value.type().bytes() < 4 ? Build.resize(value, Type.I32, true) : value);
            }
        }
        return Objects.requireNonNull(CONVERSIONS.get(kind(item)));
    }
}
