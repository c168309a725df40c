package org.accrun.frontend.lift;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.llvm.Metadata;

/** A type of the source language, as debug information describes it. */
final class SourceType {
    private static final Set<String> TRANSPARENT = Set.of(
            "DW_TAG_typedef",
            "DW_TAG_const_type",
            "DW_TAG_volatile_type",
            "DW_TAG_restrict_type",
            "DW_TAG_atomic_type");

    static final SourceType UNKNOWN = new SourceType(Metadata.NONE);

    private final Metadata written;
    private final Metadata node;

    /**
     * A member of a struct.
     *
     * @param name empty for a base class or an anonymous member
     */
    record Member(String name, SourceType type, long offset) {}

    SourceType(Metadata written) {
        Metadata bare = written;
        while (TRANSPARENT.contains(bare.text("tag"))) {
            bare = bare.node("baseType");
        }
        this.written = written;
        this.node = bare;
    }

    static SourceType ofVariable(Metadata variable) {
        return new SourceType(variable.node("type"));
    }

    /** Its description, without typedefs and qualifiers. */
    Metadata node() {
        return node;
    }

    /** Whether an element of a struct's description is data that each object holds. */
    static boolean isField(Metadata element) {
        return element.text("tag").equals("DW_TAG_member")
                && !element.text("flags").contains("DIFlagStaticMember");
    }

    boolean isKnown() {
        return node.exists();
    }

    boolean isReference() {
        return node.text("tag").endsWith("reference_type");
    }

    /** True for a reference too. */
    boolean isPointer() {
        return node.text("tag").equals("DW_TAG_pointer_type") || isReference();
    }

    boolean isArray() {
        return node.text("tag").equals("DW_TAG_array_type");
    }

    boolean isStruct() {
        return node.is("DICompositeType") && !isArray() && !node.text("tag").equals("DW_TAG_enumeration_type");
    }

    /** What a pointer points at, or the innermost element of an array. */
    SourceType base() {
        return new SourceType(node.node("baseType"));
    }

    /** 0 when unknown. */
    long bytes() {
        return isPointer() ? 8 : node.number("size") / 8;
    }

    /** The type in which a value of this type, or a part of a complex one, is held; nothing for an aggregate. */
    Optional<Type> scalar() {
        if (isPointer()) {
            return Optional.of(Type.PTR);
        }
        long bytes = node.text("encoding").equals("DW_ATE_complex_float") ? bytes() / 2 : bytes();
        if (isArray() || isStruct() || Long.bitCount(bytes) != 1 || bytes > 8) {
            return Optional.empty();
        }
        boolean real = node.text("encoding").endsWith("float") && bytes >= 4;
        return Optional.of(real ? (bytes == 4 ? Type.F32 : Type.F64) : Type.integer((int) bytes));
    }

    /** The first member that holds the byte at this offset. */
    Optional<Member> memberAt(long offset) {
        for (Metadata element : node.node("elements").nodes()) {
            boolean field = isField(element);
            if (field || element.text("tag").equals("DW_TAG_inheritance")) {
                Member member = new Member(
                        element.text("name"), new SourceType(element.node("baseType")), element.number("offset") / 8);
                long bytes = field
                        ? Math.ceilDiv(element.number("size"), 8)
                        : member.type().bytes();
                boolean inside = offset < member.offset() + bytes
                        || (bytes == 0 && member.type().isArray());
                // An empty base class has a size, and lies where the next member does.
                if (offset >= member.offset()
                        && inside
                        && (field
                                || member.type()
                                        .memberAt(offset - member.offset())
                                        .isPresent())) {
                    return Optional.of(member);
                }
            }
        }
        return Optional.empty();
    }

    /** The variable of this type with a name, as OpenACC's data rules class it. */
    HostVariable variable(String name, long bytes) {
        HostVariable.Kind kind = isPointer()
                ? HostVariable.Kind.POINTER
                : isArray() || isStruct() ? HostVariable.Kind.AGGREGATE : HostVariable.Kind.SCALAR;
        return new HostVariable(name, kind, toString(), bytes);
    }

    @Override
    public String toString() {
        return spell(written);
    }

    private static String spell(Metadata type) {
        if (!type.exists()) {
            return "void";
        }
        if (!type.text("name").isEmpty()) {
            return type.text("name");
        }
        String base = spell(type.node("baseType"));
        String blank = base.endsWith("*") ? "" : " ";
        return switch (type.text("tag")) {
            case "DW_TAG_pointer_type" -> base + blank + "*";
            case "DW_TAG_reference_type", "DW_TAG_rvalue_reference_type" -> base + blank + "&";
            case "DW_TAG_const_type" -> blank.isEmpty() ? base + "const" : "const " + base;
            case "DW_TAG_array_type" ->
                base
                        + type.node("elements").nodes().stream()
                                .map(range -> range.number("count") > 0 ? "[" + range.number("count") + "]" : "[]")
                                .collect(Collectors.joining());
            case "DW_TAG_structure_type", "DW_TAG_class_type" -> "struct";
            case "DW_TAG_union_type" -> "union";
            default -> type.is("DISubroutineType") ? "function" : base;
        };
    }
}
