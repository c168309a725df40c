package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.llvm.LlvmType;

/** Loads and stores of any type and alignment, in terms of the IR's aligned scalar ones. */
final class Memory {
    private final LiftedCode code;

    /** An address, with a power of two that divides it. */
    record Location(Expr address, long alignment, Place place) {
        Location plus(long bytes) {
            long known = bytes == 0 ? alignment : Math.min(alignment, Long.lowestOneBit(bytes));
            return new Location(Build.offset(address, bytes), known, place.plus(bytes, false));
        }

        /** The widest word that can be accessed here and is no longer than {@code bytes}. */
        int wordBytes(long bytes) {
            return (int) Math.min(Math.min(8, alignment), Long.highestOneBit(bytes));
        }
    }

    Memory(LiftedCode code) {
        this.code = code;
    }

    /** Storage that the lifter allocated for its own use. */
    static Location internal(Expr address) {
        return new Location(address, 16, Place.UNKNOWN);
    }

    List<Expr> load(Location from, LlvmType type) {
        return Part.all(type).stream()
                .map(part -> load(from.plus(part.offset()), part))
                .toList();
    }

    void store(Location to, LlvmType type, List<Expr> values) {
        List<Part> parts = Part.all(type);
        for (int i = 0; i < parts.size(); i++) {
            store(to.plus(parts.get(i).offset()), parts.get(i), values.get(i));
        }
    }

    Expr load(Location from, Part part) {
        if (isWhole(from, part)) {
            return new Expr.Load(part.type(), from.address(), access(from));
        }
        if (part.type().isPointer()) {
            // Put together from pieces, it would be a number, and nothing would bring its target to the device.
            return new Expr.Load(part.type(), from.address(), access(from).asPacked());
        }
        Type holder = part.bytes() > 4 ? Type.I64 : Type.I32;
        List<Expr> pieces = new ArrayList<>();
        for (Part piece : pieces(from, part)) {
            Expr bits = Build.resize(load(from.plus(piece.offset()), piece), holder, false);
            pieces.add(piece.offset() == 0 ? bits : Build.op(BinaryOp.SHL, bits, 8 * piece.offset()));
        }
        return Build.fromBits(
                pieces.stream().reduce((a, b) -> Build.op(BinaryOp.OR, a, b)).orElseThrow(), part);
    }

    void store(Location to, Part part, Expr value) {
        if (isWhole(to, part)) {
            code.add(new Stmt.Store(to.address(), value, access(to)));
            return;
        }
        Expr bits = Build.bitsOf(value);
        for (Part piece : pieces(to, part)) {
            Expr shifted = piece.offset() == 0 ? bits : Build.op(BinaryOp.LSHR, bits, 8 * piece.offset());
            store(to.plus(piece.offset()), piece, Build.resize(shifted, piece.type(), false));
        }
    }

    Access access(Location location) {
        return location.place().scalar().access(code.position());
    }

    private static boolean isWhole(Location location, Part part) {
        return !part.isOdd()
                && part.type() != Type.BOOL
                && location.alignment() >= part.type().bytes();
    }

    private static List<Part> pieces(Location location, Part part) {
        List<Part> pieces = new ArrayList<>();
        int offset = 0;
        while (offset < part.bytes()) {
            int bytes = location.plus(offset).wordBytes(part.bytes() - offset);
            pieces.add(new Part(Type.integer(bytes), offset, 8 * bytes));
            offset += bytes;
        }
        return pieces;
    }
}
