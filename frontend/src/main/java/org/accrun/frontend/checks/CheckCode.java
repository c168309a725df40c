package org.accrun.frontend.checks;

import java.util.List;
import java.util.Map;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.Value;

/** Instructions that compute the arguments of checks. */
final class CheckCode {
    /** The summary of a table of marks, as the runtime's {@code Marks} lays it out. */
    private static final int STRETCH_BITS = 16;

    private static final int STRETCHES = 1 << 20;
    private static final long LOWEST_ADDRESS = 1L << 32;
    private static final long ADDRESSES = 1L << 47;

    final LlvmCode written;

    CheckCode(LlvmFunction function) {
        this.written = function.newCode("%.check");
    }

    void add(String instruction) {
        written.add(instruction);
    }

    String let(String instruction) {
        return written.let(instruction);
    }

    /** Whether a check ends in the stretch after that of its first byte, at the latest. */
    static boolean isShort(Placement.Check check) {
        return check.spans().isEmpty()
                && check.bytes().isConstant()
                && Long.compareUnsigned(check.bytes().constant(), 1 << STRETCH_BITS) <= 0;
    }

    String isNearMarks(String table, String start) {
        String stretch = let("and i64 " + let("lshr i64 " + start + ", " + STRETCH_BITS) + ", " + (STRETCHES - 1));
        String summary =
                let("getelementptr i32, ptr " + let("inttoptr i64 " + table + " to ptr") + ", i64 " + -STRETCHES);
        return let("icmp ne i32 "
                + let("load i32, ptr " + let("getelementptr i32, ptr " + summary + ", i64 " + stretch)
                        + ", align 4, !nosanitize !{}")
                + ", 0");
    }

    /** The first byte of a check, and the number of bytes. */
    String bounds(Placement.Check check) {
        String start = of(check.start());
        String bytes = of(check.bytes());
        for (Sum span : check.spans()) {
            String distance = of(span);
            String negative = let("icmp slt i64 " + distance + ", 0");
            start = let("add i64 " + start + ", " + let("select i1 " + negative + ", i64 " + distance + ", i64 0"));
            bytes = let("add i64 " + bytes + ", "
                    + let("select i1 " + negative + ", i64 " + let("sub i64 0, " + distance) + ", i64 " + distance));
        }
        return "i64 " + start + ", i64 " + bytes;
    }

    String of(Sum sum) {
        String total = sum.constant() == 0 && !sum.isConstant() ? "" : Long.toString(sum.constant());
        for (Map.Entry<Sum.Term, Long> term : sum.terms().entrySet()) {
            String value = term.getValue() == 1
                    ? of(term.getKey())
                    : let("mul i64 " + of(term.getKey()) + ", " + term.getValue());
            total = total.isEmpty() ? value : let("add i64 " + value + ", " + total);
        }
        return total;
    }

    private String of(Sum.Term term) {
        return switch (term) {
            case Sum.Leaf(Value.Int number, boolean _) -> Long.toString(number.value());
            case Sum.Leaf(Value value, boolean signed) ->
                LibraryCalls.isPointer(value)
                        ? let("ptrtoint ptr " + operand(value) + " to i64")
                        : Sweep.bits(value.type()) == Long.SIZE
                                ? operand(value)
                                : let((signed ? "sext " : "zext ") + value.type() + " " + operand(value) + " to i64");
            case Sum.Product(Sum left, Sum right) -> let("mul i64 " + of(left) + ", " + of(right));
            case Sum.Steps(Sum distance, long step) -> {
                String steps = step == 1 ? of(distance) : let("sdiv i64 " + of(distance.plus(step - 1)) + ", " + step);
                yield let("select i1 " + let("icmp slt i64 " + steps + ", 0") + ", i64 0, i64 " + steps);
            }
        };
    }

    /** 1 if one of the numbers among the values lies where the heap, the stacks and the globals do, and else 0. */
    String hasAddressAsNumber(List<Value> values) {
        String any = "0";
        for (Value value : LibraryCalls.addresses(values)) {
            if (!LibraryCalls.isPointer(value)) {
                String inside = let(
                        "icmp ult i64 " + let("sub i64 " + operand(value) + ", " + LOWEST_ADDRESS) + ", " + ADDRESSES);
                any = let("select i1 " + inside + ", i32 1, i32 " + any);
            }
        }
        return any;
    }

    /** A pointer, also for an integer that may be one. */
    String pointer(Value value) {
        return LibraryCalls.isPointer(value) ? operand(value) : let("inttoptr i64 " + operand(value) + " to ptr");
    }

    String operand(Value value) {
        return computed(value).spelling();
    }

    private Value computed(Value value) {
        return value instanceof Value.Computed ? written.compute(value, this::computed) : value;
    }
}
