package org.accrun.frontend.host;

import java.util.List;
import org.accrun.frontend.lift.Positions;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Value;

/**
 * Has host code call {@code __accrun_access(address, bytes, kind, place)} before each load and store, for
 * {@code --check}. {@link PlaceNames} reads the place. This comes before the optimiser, which
 * would move accesses to where the source has none.
 */
public final class ReportedAccesses {
    /** What leaves scalars in registers and each access at a line of the user's own. */
    public static final String PASSES = "strip-nonlinetable-debuginfo,cgscc(inline,function(sroa))";

    public static final String FUNCTION = "__accrun_access";

    /** The values of {@code kind}. */
    public static final int READ = 0;

    public static final int WRITE = 1;

    /** A read of a whole block, which may well take in bytes that were never set. */
    public static final int BULK_READ = 2;

    private final PlaceNames places = new PlaceNames("@__accrun_access.");

    private ReportedAccesses() {}

    public static LlvmModule insert(LlvmModule module) {
        ReportedAccesses accesses = new ReportedAccesses();
        return module.mapFunctions(accesses::instrument)
                .with("declare void @" + FUNCTION + "(ptr, i64, i32, ptr) nounwind\n" + accesses.places.definitions());
    }

    private LlvmFunction instrument(LlvmFunction function) {
        // Sulong keeps a va_list outside native memory, and accrun's own glue touches no user data.
        if (function.name().startsWith("@__accrun") || function.refersTo(name -> name.startsWith("@llvm.va_"))) {
            return function;
        }
        return function.rewrite(
                "%__accrun_bytes.",
                (instruction, code) -> {
                    if (instruction.is("load")) {
                        report(
                                instruction.operand(0),
                                Long.toString(instruction.type().bytes()),
                                READ,
                                instruction,
                                code);
                    } else if (instruction.is("store")) {
                        report(
                                instruction.operand(1),
                                Long.toString(instruction.operand(0).type().bytes()),
                                WRITE,
                                instruction,
                                code);
                    } else if (instruction.is("call") && instruction.arguments().size() >= 3) {
                        block(instruction, code);
                    }
                    code.add(instruction);
                });
    }

    private void block(Instruction call, LlvmCode code) {
        List<Value> arguments = call.arguments();
        if (!arguments.get(2).type().equals(new LlvmType.Int(Long.SIZE))) {
            return;
        }
        String function = call.callee();
        String bytes = arguments.get(2).spelling();
        if (function.equals("fread") || function.equals("fwrite")) {
            String product = code.let("mul " + arguments.get(1).typed() + ", " + bytes);
            report(arguments.getFirst(), product, function.equals("fread") ? WRITE : BULK_READ, call, code);
        } else if (function.startsWith("llvm.memset.")) {
            report(arguments.getFirst(), bytes, WRITE, call, code);
        } else if (function.equals("memcmp")
                || function.startsWith("llvm.memcpy.")
                || function.startsWith("llvm.memmove.")) {
            report(arguments.get(1), bytes, BULK_READ, call, code);
            report(arguments.getFirst(), bytes, function.equals("memcmp") ? BULK_READ : WRITE, call, code);
        }
    }

    private void report(Value pointer, String bytes, int kind, Instruction at, LlvmCode code) {
        if (pointer.type().equals(LlvmType.Primitive.POINTER)) {
            String place = places.of(Positions.of(at.location()).inUserCode());
            code.add("call void @" + FUNCTION + "(" + pointer.typed() + ", i64 " + bytes + ", i32 " + kind + ", ptr "
                    + place + ")");
        }
    }
}
