package org.accrun.runtime.launch;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.RowTable;
import org.accrun.compiler.analysis.Shape;
import org.accrun.compiler.ir.Access;
import org.jspecify.annotations.Nullable;

/** A pointer that a kernel is about to be given, and what the kernel does with it. It is reused from launch to launch. */
public final class PointerUse {
    /** The pointer as the program has it: a host address, a device address or null. */
    public long pointer;

    /** Whether {@link #low} and {@link #high} are known. */
    public boolean bounded;

    /** Every access lies in {@code [pointer + low, pointer + high)}, which is empty if the kernel makes none. */
    public long low;

    public long high;

    /** The part of those bounds whose two ends are certainly accessed, as opposed to under some condition; may be empty. */
    public long certainLow;

    public long certainHigh;

    /** The accesses that reach the certain ends, or else any access. */
    public Access lowest = Access.INTERNAL;

    public Access highest = Access.INTERNAL;

    public boolean read;
    public boolean written;

    /** The region's variable whose address it is, or -1. */
    public int variable = -1;

    /** The kernel loads or stores pointers, through this one or another. */
    public boolean movesPointers;

    /** Where the kernel's accesses through it lie. It is worked out when first asked for. */
    public Supplier<Shape> shape = Shape::new;

    /** The bounds of the accesses through the pointers that are loaded through it; null unless all of those are known. */
    public @Nullable List<RowTable> tables;

    /** Bytes that are certainly touched, counted from the pointer. */
    public Supplier<Set<Footprint.Run>> runs = Set::of;

    /** The kernel may compare it or pass it on, so it needs an answer even if nothing is touched through it. */
    public boolean addressMatters = true;

    /** The names of what is accessed through it, if the kernel could be given a pointer for each member instead. */
    public Set<String> members = Set.of();

    /** Answer: the device address that corresponds to {@link #pointer}. */
    public long deviceAddress;

    /** Answer: the device addresses of the mapping or allocation that the accesses lie in; everything if unknown. */
    public long blockStart;

    public long blockEnd;
}
