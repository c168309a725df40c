package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** Computes in place what flang's library would allocate and return through a descriptor, and leaves out calls that change nothing. */
final class LibraryResults {
    /** The expression that stands for the array in a result's descriptor. */
    private final Map<SsaValue, SsaValue> expressions = new HashMap<>();

    /** Adds what replaces an operation, or returns false. */
    boolean rewrite(FirCode code, Operation operation) {
        if (operation.is("hlfir.as_expr")
                && expressions.get(descriptorOf(operation.operand(0))) instanceof SsaValue expression) {
            operation.result().replaceBy(expression);
            return true;
        }
        return switch (operation.is("fir.call") ? operation.text("callee") : "") {
            case "_FortranASpread" -> spread(code, operation);
            case "_FortranATransfer" -> transfer(code, operation);
            case "_FortranAInitialize" ->
                isFilledByConstructor(operation.operand(0).unconverted());
            default -> false;
        };
    }

    private static SsaValue descriptorOf(SsaValue value) {
        return value.isFrom("hlfir.declare") || value.isFrom("fir.box_addr") || value.isFrom("fir.load")
                ? descriptorOf(value.definer().operand(0))
                : value;
    }

    /** The argument itself, where flang has put an expression in memory for the call alone. */
    private static SsaValue argument(Operation call, int index) {
        SsaValue box = call.operand(index).unconverted();
        SsaValue data = box.isFrom("fir.embox") ? box.definer().operand(0) : box;
        return data.isFrom("hlfir.associate") ? data.definer().operand(0) : box;
    }

    private static SsaValue scalar(FirCode code, SsaValue argument) {
        return argument.type().isDescriptor() ? code.load(new Storage(code, argument).base()) : argument;
    }

    private boolean spread(FirCode code, Operation call) {
        SsaValue source = argument(call, 1);
        FirType type = call.operand(1).unconverted().type().element();
        int along = (int) call.operand(2).constant().orElse(0) - 1;
        if (along < 0 || type.bytes() == 0) {
            return false;
        }
        List<SsaValue> extents = new ArrayList<>(ArraySyntax.extents(code, source));
        extents.add(along, code.atLeastZero(code.convert(call.operand(3), FirType.INDEX)));
        SsaValue only = source.type().rank() == 0 ? code.convert(scalar(code, source), type) : null;
        // What uses the result takes its shape from the descriptor.
        SsaValue result = call.operand(0).unconverted();
        FirType box = result.type().held();
        code.store(
                code.describe(
                        code.add("fir.zero_bits").giving(box.held()), List.of(code.shape(extents)), List.of(), box),
                result);
        expressions.put(result, ArraySyntax.elemental(code, extents, type, (each, indices) -> {
            List<SsaValue> rest = new ArrayList<>(indices);
            rest.remove(along);
            return only != null ? only : ArraySyntax.element(each, source, rest);
        }));
        return true;
    }

    /** Of one number to another of its size. flang frees the result. */
    private static boolean transfer(FirCode code, Operation call) {
        SsaValue result = call.operand(0).unconverted();
        FirType from = call.operand(1).unconverted().type();
        FirType to = result.type().element();
        if (from.rank() > 0
                || result.type().rank() > 0
                || to.bytes() == 0
                || from.element().bytes() != to.bytes()) {
            return false;
        }
        SsaValue memory = code.allocate(to, List.of());
        code.store(
                code.convert(scalar(code, argument(call, 1)), from.element()),
                code.convert(memory, from.element().in("ref")));
        code.store(code.describe(memory, List.of(), List.of(), result.type().held()), result);
        return true;
    }

    /** A constructor assigns every component, also those that it leaves to their defaults, unless one is allocatable or a pointer. */
    private static boolean isFilledByConstructor(SsaValue box) {
        return box.isFrom("fir.embox")
                && box.definer().operand(0).isFrom("hlfir.declare")
                && box.definer().operand(0).definer().text("uniq_name").equals("ctor.temp")
                && box.type().element().isPlainRecord();
    }
}
