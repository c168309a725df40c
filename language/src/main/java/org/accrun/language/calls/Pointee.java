package org.accrun.language.calls;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.charset.StandardCharsets;
import org.accrun.frontend.exports.CType;
import org.accrun.frontend.exports.CType.Kind;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** The memory of Java's that a pointer argument stands for. */
sealed interface Pointee {
    /** An address, with nothing known of what lies there. */
    record Bare(long address) implements Pointee {}

    /** Memory outside Java's heap, which C uses where it lies. */
    record Native(MemorySegment segment) implements Pointee {
        Extent extent() {
            return new Extent(segment.address(), segment.address() + segment.byteSize());
        }
    }

    /** So many bytes of an array, from an offset. The collector may move it, so C works on a copy. */
    record Heap(Object array, long offset, long bytes, boolean written) implements Pointee {
        /** {@code copy} is where the whole array's copy begins. */
        void copyTo(long copy) {
            MemorySegment to = HostMemory.at(copy + offset, bytes);
            if (array instanceof boolean[] flags) {
                for (int i = 0; i < flags.length; i++) {
                    to.set(ValueLayout.JAVA_BOOLEAN, i, flags[i]);
                }
            } else {
                MemorySegment.copy(whole(array), offset, to, 0, bytes);
            }
        }

        void copyFrom(long copy) {
            MemorySegment from = HostMemory.at(copy + offset, bytes);
            if (array instanceof boolean[] flags) {
                for (int i = 0; i < flags.length; i++) {
                    flags[i] = from.get(ValueLayout.JAVA_BYTE, i) != 0;
                }
            } else {
                MemorySegment.copy(from, 0, whole(array), offset, bytes);
            }
        }

        boolean clashesWith(Heap other) {
            return array.equals(other.array)
                    && (written || other.written)
                    && offset < other.offset + other.bytes
                    && other.offset < offset + bytes;
        }
    }

    /** {@code argument} has one of the types that {@link JavaTypes#forParameter} gives. */
    static Pointee of(Object argument, CType type) throws Refusal {
        return switch (argument) {
            case MemorySegment segment -> ofSegment(segment, type);
            case Buffer buffer -> ofBuffer(buffer, type);
            case String text -> {
                if (text.indexOf(0) >= 0) {
                    throw new Refusal("C would take the NUL in the string for its end");
                }
                yield of((text + "\0").getBytes(StandardCharsets.UTF_8), type);
            }
            default -> new Heap(argument, 0, bytesOf(argument), !type.constant());
        };
    }

    private static Pointee ofSegment(MemorySegment segment, CType type) throws Refusal {
        if (segment.isNative() && segment.byteSize() == 0 && segment.scope().equals(MemorySegment.NULL.scope())) {
            return new Bare(segment.address());
        }
        return checked(segment, type);
    }

    private static Pointee ofBuffer(Buffer buffer, CType type) throws Refusal {
        ByteOrder order =
                switch (buffer) {
                    case ByteBuffer bytes ->
                        type.kind().bytes() == 1 || type.kind() == Kind.VOID ? ByteOrder.nativeOrder() : bytes.order();
                    case CharBuffer chars -> chars.order();
                    case ShortBuffer shorts -> shorts.order();
                    case IntBuffer ints -> ints.order();
                    case LongBuffer longs -> longs.order();
                    case FloatBuffer floats -> floats.order();
                    case DoubleBuffer doubles -> doubles.order();
                };
        if (!order.equals(ByteOrder.nativeOrder())) {
            throw new Refusal("the buffer is " + order + "; give its ByteBuffer order(ByteOrder.nativeOrder())");
        }
        try {
            return checked(MemorySegment.ofBuffer(buffer), type);
        } catch (IllegalArgumentException _) {
            throw new Refusal("the buffer has neither an array nor memory of its own");
        }
    }

    private static Pointee checked(MemorySegment segment, CType type) throws Refusal {
        if (!segment.scope().isAlive()) {
            throw new Refusal("its arena is closed");
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new Refusal("its arena is confined to another thread");
        }
        if (segment.isReadOnly() && !type.constant()) {
            throw new Refusal("it is read-only, and the pointer is not to const");
        }
        int alignment = Math.max(1, type.kind().bytes());
        if (segment.address() % alignment != 0) {
            throw new Refusal("it does not start at a multiple of " + alignment + " bytes");
        }
        if (segment.isNative()) {
            return new Native(segment);
        }
        Object array = segment.heapBase()
                .orElseThrow(() -> new Refusal("a read-only view hides its array; pass the array, or a plain view"));
        return new Heap(array, segment.address(), segment.byteSize(), !type.constant());
    }

    static long bytesOf(Object array) {
        return array instanceof boolean[] flags ? flags.length : whole(array).byteSize();
    }

    /** The part of an array from an offset on, or null for one that no segment can view. */
    static @Nullable MemorySegment view(Object array, long offset) {
        return array instanceof boolean[] ? null : whole(array).asSlice(offset);
    }

    private static MemorySegment whole(Object array) {
        return switch (array) {
            case double[] doubles -> MemorySegment.ofArray(doubles);
            case float[] floats -> MemorySegment.ofArray(floats);
            case long[] longs -> MemorySegment.ofArray(longs);
            case int[] ints -> MemorySegment.ofArray(ints);
            case short[] shorts -> MemorySegment.ofArray(shorts);
            case char[] chars -> MemorySegment.ofArray(chars);
            default -> MemorySegment.ofArray((byte[]) array);
        };
    }
}
