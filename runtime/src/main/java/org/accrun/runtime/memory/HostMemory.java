package org.accrun.runtime.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.accrun.compiler.interpret.Extended;
import org.accrun.compiler.ir.Type;

/** Reads and writes the program's memory by address. The caller knows that the address is good. */
@SuppressWarnings("restricted")
public final class HostMemory {
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private HostMemory() {}

    public static long word(long address) {
        return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
    }

    public static void words(long address, long[] into, int count) {
        MemorySegment.copy(ALL, ValueLayout.JAVA_LONG_UNALIGNED, address, into, 0, count);
    }

    public static void setWord(long address, long value) {
        ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address, value);
    }

    public static String string(long address) {
        return ALL.getString(address);
    }

    public static MemorySegment at(long address, long bytes) {
        return ALL.asSlice(address, bytes);
    }

    public static void copy(long to, long from, long bytes) {
        MemorySegment.copy(ALL, from, ALL, to, bytes);
    }

    public static long load(long address, Type type) {
        return load(ALL, address, type);
    }

    public static long load(MemorySegment memory, long offset, Type type) {
        return switch (type) {
            case BOOL, I8 -> memory.get(ValueLayout.JAVA_BYTE, offset);
            case I16 -> memory.get(ValueLayout.JAVA_SHORT_UNALIGNED, offset);
            case I32, F32 -> type.wrap(memory.get(ValueLayout.JAVA_INT_UNALIGNED, offset));
            case I64, F64, PTR, PRIVATE_PTR, GROUP_PTR -> memory.get(ValueLayout.JAVA_LONG_UNALIGNED, offset);
            case F80 ->
                Double.doubleToRawLongBits(Extended.toDouble(
                        memory.get(ValueLayout.JAVA_LONG_UNALIGNED, offset),
                        memory.get(ValueLayout.JAVA_SHORT_UNALIGNED, offset + 8)));
        };
    }

    public static void store(long address, Type type, long bits) {
        switch (type) {
            case BOOL, I8 -> ALL.set(ValueLayout.JAVA_BYTE, address, (byte) bits);
            case I16 -> ALL.set(ValueLayout.JAVA_SHORT_UNALIGNED, address, (short) bits);
            case I32, F32 -> ALL.set(ValueLayout.JAVA_INT_UNALIGNED, address, (int) bits);
            case I64, F64, PTR, PRIVATE_PTR, GROUP_PTR -> setWord(address, bits);
            case F80 -> {
                store(address, Type.I64, Extended.significand(Double.longBitsToDouble(bits)));
                store(address + 8, Type.I64, Extended.head(Double.longBitsToDouble(bits)));
            }
        }
    }
}
