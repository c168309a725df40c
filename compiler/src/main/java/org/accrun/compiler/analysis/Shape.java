package org.accrun.compiler.analysis;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Type;
import org.jspecify.annotations.Nullable;

/** What a body does through one pointer, at offsets from it. The shapes of a linked structure form a cycle. */
public final class Shape {
    /**
     * The loads or the stores of one place in the code.
     *
     * @param target for a load whose value is used as a pointer, what is done through that
     * @param storesAddress for a store, whether its value may be a pointer
     */
    public record Field(
            Stride offset,
            Type type,
            Access access,
            boolean writes,
            @Nullable Shape target,
            boolean storesAddress) {
        /** Whether a pointer may lie at each of its offsets, and not only at the aligned ones. */
        public boolean isEven() {
            return offset.period() % Long.BYTES == 0 || (access.packed() && offset.period() > Long.BYTES);
        }

        /** Pointers are also copied as words or as bytes. */
        public boolean mayHoldPointer() {
            return type.isPointer() || type == Type.I64 || type == Type.I8;
        }
    }

    private static final long FAR = 1L << 56;

    final List<Field> fields = new ArrayList<>();
    final List<Shape> compared = new ArrayList<>();

    /** The pointer is stored, or made a number. */
    boolean kept;

    /** Empty if the pointer is only compared or passed on. */
    public List<Field> fields() {
        return fields;
    }

    /** The pointers that it is compared with, as the end of an array is with its start. */
    public List<Shape> compared() {
        return compared;
    }

    /** Whether the device's address may outlast the kernel. */
    public boolean isKept() {
        return kept;
    }

    /** With {@link #high}, bounds of the offsets that are touched. They lie beyond any memory if a subscript is not known. */
    public long low() {
        return isFixed()
                ? fields.stream()
                        .mapToLong(field -> field.offset().phase())
                        .min()
                        .orElse(0)
                : -FAR;
    }

    public long high() {
        return isFixed()
                ? fields.stream()
                        .mapToLong(
                                field -> field.offset().phase() + field.type().bytes())
                        .max()
                        .orElse(0)
                : FAR;
    }

    /** An offset that is likely to lie in the object. */
    public long firstOffset() {
        return fields.stream()
                .mapToLong(
                        field -> field.offset().period() == 0 ? field.offset().phase() : 0)
                .min()
                .orElse(0);
    }

    private boolean isFixed() {
        return fields.stream().allMatch(field -> field.offset().period() == 0);
    }

    /** Whether it leads to numbers alone, and has nothing to do with any other pointer. */
    public boolean isPlain() {
        return !kept && compared.isEmpty() && fields.stream().noneMatch(Field::mayHoldPointer);
    }

    public boolean writes() {
        return fields.stream().anyMatch(Field::writes);
    }
}
