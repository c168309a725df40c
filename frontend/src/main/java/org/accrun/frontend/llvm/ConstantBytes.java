package org.accrun.frontend.llvm;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** Lays out the initial value of a small constant, so that the compiler can put its entries into a kernel's code. */
public final class ConstantBytes {
    private static final int LARGEST = 2048;

    private final byte[] bytes;

    private ConstantBytes(LlvmType type) {
        this.bytes = new byte[(int) type.bytes()];
    }

    /** The bytes in hexadecimal; empty unless the global is a small constant that holds only numbers. */
    public static String of(LlvmGlobal global) {
        String text = global.initializer();
        if (!global.isConstant()
                || text.isEmpty()
                || global.type().bytes() > LARGEST
                || global.name().startsWith("@.str")) {
            return "";
        }
        if (text.startsWith("c\"")) {
            return HexFormat.of().formatHex(Names.bytes(text));
        }
        ConstantBytes layout = new ConstantBytes(global.type());
        return layout.write(global.value(), 0) ? HexFormat.of().formatHex(layout.bytes) : "";
    }

    private boolean write(Value value, long offset) {
        return switch (value) {
            case Value.Zero _, Value.Undefined _ -> true;
            case Value.Int(LlvmType.Int type, long bits, long _) ->
                type.bits() == 8 * type.bytes() && write(bits, type, offset);
            case Value.Real(LlvmType type, double real, String _) ->
                !Double.isNaN(real)
                        && write(
                                type.bytes() == 4
                                        ? Float.floatToRawIntBits((float) real)
                                        : Double.doubleToRawLongBits(real),
                                type,
                                offset);
            case Value.Aggregate(LlvmType type, List<Value> members, String _) ->
                IntStream.range(0, members.size()).allMatch(i -> write(members.get(i), offset + type.offsetOf(i)));
            default -> false;
        };
    }

    private boolean write(long bits, LlvmType type, long offset) {
        for (int i = 0; i < Math.min(Long.BYTES, type.bytes()); i++) {
            bytes[(int) offset + i] = (byte) (bits >> (8 * i));
        }
        return type.bytes() <= Long.BYTES;
    }
}
