package org.accrun.compiler.emit.c;

import java.util.EnumSet;
import java.util.Locale;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Type;

/** Defines a function for each atomic operation on one type in one kind of memory. Each returns what was there. */
final class Atomics {
    private final Preamble preamble;
    private final Dialect dialect;
    private final Type type;
    private final Type space;
    private final Type bits;
    private final String name;

    /** {@code space} is the type of the address. */
    Atomics(Preamble preamble, Type type, Type space) {
        this.preamble = preamble;
        this.dialect = preamble.dialect();
        this.type = type;
        this.space = space;
        this.bits = Type.integer(type.bytes());
        this.name = preamble.type(type);
    }

    /** The function of an address and an operand. */
    String update(AtomicOp op) {
        return define(op.name(), name + " value", updateBody(op));
    }

    /** The function of an address, the expected value and its replacement. */
    String compareExchange() {
        String body;
        if (space == Type.PRIVATE_PTR || type.bytes() < 4) {
            body = replace("old == expected ? value : old");
        } else {
            body = "return " + fromBits(swap(bits, "at", toBits("expected"), toBits("value"))) + ";";
        }
        return define("compare_exchange", name + " expected, " + name + " value", body);
    }

    private String define(String operation, String operands, String body) {
        String function = "acc_" + operation + "_" + type + "_at_" + space;
        return preamble.function(
                name, function.toLowerCase(Locale.ROOT), dialect.type(space) + " at, " + operands, body);
    }

    private String updateBody(AtomicOp op) {
        if (op == AtomicOp.READ) {
            return "return " + fromBits("*" + pointer("volatile " + dialect.type(bits), "at")) + ";";
        }
        if (space == Type.PRIVATE_PTR || type.bytes() < 4) {
            return replace(combined(op));
        }
        if (op == AtomicOp.ADD && type.isFloat()) {
            return floatSum();
        }
        if (dialect == Dialect.CPU
                && EnumSet.of(AtomicOp.SMIN, AtomicOp.SMAX, AtomicOp.UMIN, AtomicOp.UMAX)
                        .contains(op)) {
            return replace(combined(op));
        }
        // CUDA has most 64-bit operations only for unsigned numbers.
        String operand = (op == AtomicOp.SMIN || op == AtomicOp.SMAX ? "i" : "u") + type.bits();
        String call = builtIn(op) + "(" + pointer(operand, "at") + ", (" + operand + ")" + toBits("value") + ")";
        return "return " + fromBits(call) + ";";
    }

    private String floatSum() {
        String portable = replace("old + value");
        if (dialect == Dialect.CUDA) {
            String instruction = "return atomicAdd((" + name + "*)at, value);";
            return type == Type.F32
                    ? instruction
                    : "#if __CUDA_ARCH__ >= 600\n" + instruction + "\n#else\n" + portable + "\n#endif";
        }
        if (space != Type.PTR || dialect == Dialect.CPU) {
            return portable;
        }
        // OpenCL C has no such operation, but NVIDIA's compiler, which defines this macro, takes the instruction.
        // GPUs before Pascal have none for double, and only the host can tell which it is.
        String register = type == Type.F32 ? "f" : "d";
        return "#if defined cl_nv_pragma_unroll" + (type == Type.F32 ? "" : " && !defined BEFORE_PASCAL") + "\n" + name
                + " old;\n__asm__ volatile(\"atom.global.add." + name
                + " %0, [%1], %2;\" : \"=" + register + "\"(old) : \"l\"(at), \"" + register
                + "\"(value) : \"memory\");\nreturn old;\n#else\n" + portable + "\n#endif";
    }

    private String builtIn(AtomicOp op) {
        String word =
                switch (op) {
                    case EXCHANGE -> dialect == Dialect.CUDA ? "Exch" : "Xchg";
                    case ADD -> "Add";
                    case AND -> "And";
                    case OR -> "Or";
                    case XOR -> "Xor";
                    case SMIN, UMIN -> "Min";
                    case SMAX, UMAX -> "Max";
                    case READ -> throw new IllegalArgumentException("a read is a load");
                };
        if (dialect == Dialect.CUDA) {
            return "atomic" + word;
        } else if (dialect == Dialect.CPU) {
            return op == AtomicOp.EXCHANGE
                    ? "__sync_lock_test_and_set"
                    : "__sync_fetch_and_" + word.toLowerCase(Locale.ROOT);
        }
        String extension = op == AtomicOp.ADD || op == AtomicOp.EXCHANGE ? "base" : "extended";
        return openclPrefix(bits, extension) + word.toLowerCase(Locale.ROOT);
    }

    private String openclPrefix(Type word, String extension) {
        if (word != Type.I64) {
            return "atomic_";
        }
        preamble.enable("cl_khr_int64_" + extension + "_atomics");
        return "atom_";
    }

    private String combined(AtomicOp op) {
        String unsigned = "(u" + type.bits() + ")";
        return switch (op) {
            case READ -> "old";
            case EXCHANGE -> "value";
            case ADD -> type.isFloat() ? "old + value" : unsigned + "old + " + unsigned + "value";
            case AND -> "old & value";
            case OR -> "old | value";
            case XOR -> "old ^ value";
            case SMIN -> "old < value ? old : value";
            case SMAX -> "old > value ? old : value";
            case UMIN -> unsigned + "old < " + unsigned + "value ? old : value";
            case UMAX -> unsigned + "old > " + unsigned + "value ? old : value";
        };
    }

    /** A body that indivisibly replaces {@code old} by {@code replacement}, which is an expression of it. */
    private String replace(String replacement) {
        String next = "(" + name + ")(" + replacement + ")";
        if (space == Type.PRIVATE_PTR) {
            String place = "*" + pointer(dialect.type(bits), "at");
            return name + " old = " + fromBits(place) + ";\n" + place + " = " + toBits(next) + ";\nreturn old;";
        }
        if (type.bytes() >= 4) {
            return retry(bits, "at", fromBits("seen"), toBits(next));
        }
        String unsigned = "(u32)(u" + type.bits() + ")";
        return "u32 shift = ((u32)(u64)at & 3) * 8;\n"
                + retry(
                        Type.I32,
                        "(at - shift / 8)",
                        "(" + name + ")(seen >> shift)",
                        "seen ^ (" + unsigned + "(old ^ " + next + ") << shift)");
    }

    private String retry(Type word, String address, String old, String wanted) {
        String unsigned = "u" + word.bits();
        return unsigned + " seen = *" + pointer("volatile " + unsigned, address) + ";\nfor (;;) {\n"
                + "    " + name + " old = " + old + ";\n"
                + "    " + unsigned + " found = " + swap(word, address, "seen", "(" + wanted + ")") + ";\n"
                + "    if (found == seen) return old;\n    seen = found;\n}";
    }

    private String swap(Type word, String address, String expected, String replacement) {
        String unsigned = "u" + word.bits();
        String function =
                switch (dialect) {
                    case CUDA -> "atomicCAS";
                    case OPENCL -> openclPrefix(word, "base") + "cmpxchg";
                    case CPU -> "__sync_val_compare_and_swap";
                };
        return function + "(" + pointer(unsigned, address) + ", (" + unsigned + ")" + expected + ", (" + unsigned + ")"
                + replacement + ")";
    }

    private String pointer(String pointee, String address) {
        return "(" + dialect.pointerTo(pointee, space) + ")" + address;
    }

    private String toBits(String value) {
        return dialect.reinterpret(type, bits, value);
    }

    private String fromBits(String value) {
        return dialect.reinterpret(bits, type, "(" + dialect.type(bits) + ")" + value);
    }
}
