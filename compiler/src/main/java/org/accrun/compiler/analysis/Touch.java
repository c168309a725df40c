package org.accrun.compiler.analysis;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** One load, store or atomic update, with what a launch knows of its address. */
public final class Touch {
    /** What is done to the memory. */
    public enum Kind {
        READ,
        WRITE,
        ATOMIC
    }

    final Set<Var> roots;
    final Kind kind;
    final Type type;
    final Access access;
    final @Nullable LoopScope scope;

    /** Bytes from the only root, or null if there are several or it was loaded. */
    final @Nullable Linear offset;

    /** Forms that are not negative when it happens. */
    final List<Linear> guards;

    /** Whether it happens in every iteration of the loops around it. */
    boolean unconditional;

    /** The same access as one to a row that shares no memory with any other, if its pointer is loaded from a table. */
    @Nullable
    Touch inRow;

    /** For an access to a row, the offsets at which the pointers were loaded that lead there. */
    List<Linear> slots = List.of();

    Touch(
            Set<Var> roots,
            Kind kind,
            Type type,
            Access access,
            @Nullable LoopScope scope,
            @Nullable Linear offset,
            List<Linear> guards) {
        this.roots = roots;
        this.kind = kind;
        this.type = type;
        this.access = access;
        this.scope = scope;
        this.offset = offset;
        this.guards = guards;
    }

    public Set<Var> roots() {
        return roots;
    }

    public Kind kind() {
        return kind;
    }

    public Type type() {
        return type;
    }

    public Access access() {
        return access;
    }

    public @Nullable LoopScope scope() {
        return scope;
    }

    /** How far the address moves from one iteration of a loop around it to the next; empty if that depends on data. */
    public OptionalLong stride(LoopScope loop) {
        return offset == null ? OptionalLong.empty() : stride(offset, loop);
    }

    /**
     * For an access that moves element by element along a loop, the first iteration from 0 on in which it begins a run of so many
     * elements, or the longest run that its rows allow. It counts from the root.
     */
    public int phase(LoopScope loop, int elements) {
        if (offset == null) {
            return 0;
        }
        long run = (long) elements * type.bytes();
        for (Map.Entry<Unknown, Long> term : offset.terms().entrySet()) {
            if (!loop.equals(term.getKey().scope()) && term.getValue() != type.bytes()) {
                run = IntegerSystem.gcd(run, Math.abs(term.getValue()));
            }
        }
        return (int) (Math.floorMod(-offset.constant(), run) / type.bytes());
    }

    private static OptionalLong stride(Linear form, LoopScope loop) {
        long stride = 0;
        for (Map.Entry<Unknown, Long> term : form.terms().entrySet()) {
            LoopScope where = term.getKey().scope();
            if (where == null || !where.isInside(loop)) {
                continue;
            }
            // An inner index moves with its first value.
            OptionalLong own = !term.getKey().isIndex()
                    ? OptionalLong.empty()
                    : where.equals(loop) ? OptionalLong.of(1) : stride(where.from, loop);
            if (own.isEmpty()) {
                return own;
            }
            stride += own.getAsLong() * term.getValue();
        }
        return OptionalLong.of(stride);
    }
}
