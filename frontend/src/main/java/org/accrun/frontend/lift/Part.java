package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.llvm.LlvmType;

/**
 * One scalar of a value. An aggregate or a vector has one for each element, and a 128-bit integer has two.
 *
 * @param offset where it lies in the value's memory
 * @param bits how many bits of its type count; an integer of an odd width is held with zeros above them
 */
record Part(Type type, long offset, int bits) {
    private static final int MOST_PARTS = 1024;

    static List<Part> all(LlvmType type) {
        List<Part> parts = new ArrayList<>();
        add(type, 0, parts);
        return parts;
    }

    /** The part of a scalar, or of the first lane of a vector. */
    static Part first(LlvmType type) {
        return all(type).getFirst();
    }

    static List<Type> types(LlvmType type) {
        return all(type).stream().map(Part::type).toList();
    }

    static Part of(Type type) {
        return new Part(type, 0, type.bits());
    }

    boolean isOdd() {
        return bits != type.bits();
    }

    /** How many bytes of memory it takes. */
    int bytes() {
        return (bits + 7) / 8;
    }

    private static void add(LlvmType type, long offset, List<Part> parts) {
        if (parts.size() > MOST_PARTS) {
            throw new Unliftable("a value with more than " + MOST_PARTS + " members");
        }
        switch (type) {
            case LlvmType.Int(int bits)
            when bits == 128 -> {
                parts.add(new Part(Type.I64, offset, 64));
                parts.add(new Part(Type.I64, offset + 8, 64));
            }
            case LlvmType.Int(int bits) -> parts.add(new Part(integer(bits), offset, bits));
            case LlvmType.Primitive(String keyword, long _) -> {
                if (!keyword.equals("void")) {
                    parts.add(new Part(
                            primitive(keyword), offset, primitive(keyword).bits()));
                }
            }
            case LlvmType.Variadic _ -> throw new IllegalArgumentException("no value has the type of a function");
            case LlvmType.Sequence _, LlvmType.Struct _ -> {
                long count = type instanceof LlvmType.Struct struct
                        ? struct.fields().size()
                        : ((LlvmType.Sequence) type).count();
                for (long i = 0; i < count; i++) {
                    add(type.member(i), offset + type.offsetOf(i), parts);
                }
            }
        }
    }

    private static Type integer(int bits) {
        if (bits > 64) {
            throw new Unliftable("an integer of " + bits + " bits");
        }
        return bits == 1 ? Type.BOOL : bits == 8 ? Type.I8 : bits == 16 ? Type.I16 : bits <= 32 ? Type.I32 : Type.I64;
    }

    private static Type primitive(String keyword) {
        return switch (keyword) {
            case "ptr" -> Type.PTR;
            case "float" -> Type.F32;
            case "double" -> Type.F64;
            case "x86_fp80" -> Type.F80;
            default -> throw new Unliftable("the floating type '" + keyword + "'");
        };
    }
}
