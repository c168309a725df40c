package org.accrun.tools.check;

import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Type;
import org.jspecify.annotations.Nullable;

/** A load, store or atomic update of a region, which remembers where it last led. */
final class AccessSite {
    /** An index into the region's sites. It is never 0. */
    final int id;

    final Access access;
    final Position position;
    final Type type;
    final boolean writes;
    final boolean atomic;

    /** It moves part of a struct as it is, which may be padding. */
    final boolean copiesBytes;

    /** The pointer from which the last address was computed, and the addresses that then lie in {@link #block}. */
    long origin;

    long start;
    long end;

    /** What to add to such an address to get the block's. */
    long shift;

    @Nullable
    Block block;

    @Nullable
    Page page;

    AccessSite(
            int id, Access access, Position construct, Type type, boolean writes, boolean atomic, boolean copiesBytes) {
        this.id = id;
        this.access = access;
        this.position =
                access.position().inUserCode().line() > 0 ? access.position().inUserCode() : construct;
        this.type = type;
        this.writes = writes;
        this.atomic = atomic;
        this.copiesBytes = copiesBytes;
    }

    String name() {
        return !access.name().isEmpty()
                ? access.name()
                : block == null || block.name.isEmpty() ? "an array" : block.name;
    }

    void forget() {
        end = start;
        block = null;
        page = null;
    }
}
