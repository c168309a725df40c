package org.accrun.frontend.lift;

import java.util.Optional;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.frontend.llvm.Metadata;

/**
 * What a pointer points at, in the user's terms.
 *
 * @param name without subscripts; empty when unknown
 * @param offset the constant part of the distance from the start of an object of that type
 * @param arrow a member is spelled with {@code ->}
 * @param elementBytes the size of what the last subscript in the name counts
 * @param structBytes the size of the struct that the last pointer in the name leads to, or 0
 */
record Place(String name, SourceType type, long offset, boolean arrow, long elementBytes, long structBytes) {
    static final Place UNKNOWN = new Place("", SourceType.UNKNOWN, 0, false, 0, 0);

    /** The storage of a variable. */
    static Place of(Metadata variable) {
        SourceType type = SourceType.ofVariable(variable);
        return new Place(variable.text("name"), type, 0, false, type.bytes(), 0);
    }

    /** What the pointer or reference that lies here points at. */
    Place pointee() {
        return type.isPointer()
                ? new Place(
                        name,
                        type.base(),
                        0,
                        !type.isReference(),
                        type.base().bytes(),
                        type.base().isStruct() ? type.base().bytes() : 0)
                : new Place(name, SourceType.UNKNOWN, 0, false, 0, 0);
    }

    Place plus(long bytes, boolean subscripted) {
        long moved = type.bytes() > 0 && !endsOpenly() ? Math.floorMod(offset + bytes, type.bytes()) : offset + bytes;
        return new Place(name, type, moved, arrow && !subscripted, elementBytes, structBytes);
    }

    /** Whether this is a struct that ends in a flexible array. */
    private boolean endsOpenly() {
        return type.isStruct() && type.memberAt(type.bytes()).isPresent();
    }

    /** The innermost element or member that is still larger than an access of this size, or else the scalar here. */
    Place narrowed(long bytes) {
        if (type.isArray()) {
            return new Place(name, type.base(), 0, false, type.base().bytes(), structBytes)
                    .plus(offset, true)
                    .narrowed(bytes);
        }
        Optional<SourceType.Member> found =
                type.isStruct() && bytes < type.bytes() ? type.memberAt(offset) : Optional.empty();
        return found.map(member -> member(member).narrowed(bytes)).orElse(this);
    }

    Place scalar() {
        return narrowed(0);
    }

    Access access(Position position) {
        return new Access(
                position,
                name,
                elementBytes,
                elementBytes == 0 || structBytes == elementBytes ? 0 : structBytes,
                false);
    }

    /** A member of the standard library's is left out, so that an element of a vector has the vector's name. */
    private Place member(SourceType.Member member) {
        boolean hidden = member.name().isEmpty() || member.name().matches("_(_|M_).*") || name.isEmpty();
        Notation notation = Notation.of(type.node().node("file").text("filename"));
        String owner = notation == Notation.FORTRAN
                ? notation.member(name, "")
                : name.equals("this") ? "" : name + (arrow ? "->" : ".");
        return new Place(
                hidden ? name : owner + member.name(),
                member.type(),
                offset - member.offset(),
                hidden && arrow,
                elementBytes,
                structBytes);
    }
}
