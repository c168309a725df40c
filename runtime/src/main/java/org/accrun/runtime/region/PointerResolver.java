package org.accrun.runtime.region;

import java.util.List;
import java.util.Objects;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.MappingIndex;
import org.accrun.runtime.data.PresentTable;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.replay.Recording;
import org.jspecify.annotations.Nullable;

/** Finds the device memory for the pointers of each kernel of one execution of a region. It is reused. */
final class PointerResolver {
    private final PrivateCopies privates = new PrivateCopies();
    private final ImplicitData implicit = new ImplicitData();
    private final PointerGraph graph = new PointerGraph(implicit);

    /** For each use, an address in the implicit copy that it waits for, or 0. */
    private long[] awaited = new long[16];

    PrivateCopies privates() {
        return privates;
    }

    void resolve(List<PointerUse> uses, RegionContext context) {
        for (int i = 0; i < uses.size(); i++) {
            if (!privates.covers(Reach.anchor(uses.get(i)))) {
                LoanCheck.check(uses.get(i), context);
            }
        }
        if (context.isShared()) {
            for (int i = 0; i < uses.size(); i++) {
                PointerUse use = uses.get(i);
                if (!answerPrivate(use, context)) {
                    Reach.answerUnchanged(
                            use, use.bounded ? null : context.variables().storageOf(use.pointer));
                    if (!use.bounded && context.recording() instanceof Recording recording) {
                        recording.reliance().onAllocations();
                    }
                }
            }
            return;
        }
        graph.restore(context);
        if (awaited.length < uses.size()) {
            awaited = new long[uses.size()];
        }
        boolean follows = false;
        for (int i = 0; i < uses.size(); i++) {
            PointerUse use = uses.get(i);
            awaited[i] = Reach.isEmpty(use) ? 0 : locate(use, context);
            follows |= use.leadsToPointers;
        }
        implicit.make(context);
        for (int i = 0; i < uses.size(); i++) {
            if (awaited[i] != 0) {
                answerImplicit(
                        uses.get(i),
                        Objects.requireNonNull(implicit.table().host().containing(awaited[i])));
            }
        }
        for (int i = 0; i < uses.size(); i++) {
            if (Reach.isEmpty(uses.get(i)) && !answerPrivate(uses.get(i), context)) {
                answerUntouched(uses.get(i), context);
            }
        }
        if (follows) {
            context.spoilRecording();
            graph.translate(context);
            implicit.followedAreWritten();
            context.memory().transfers().writtenAnywhere();
            context.memory().queues().useAll(context.queue());
        }
    }

    /** The device's copy that a kernel would reach at a host address. */
    @Nullable
    Mapping copyAt(long address, RegionContext context) {
        if (privates.covers(address) || context.isShared()) {
            return privates.existing(address);
        }
        graph.restore(context);
        Mapping present = context.memory().present().host().containing(address);
        return present == null ? implicit.table().host().containing(address) : present;
    }

    /** The memory at a device address. */
    @Nullable
    Mapping atDeviceAddress(long address, RegionContext context) {
        Mapping mapping = context.memory().atDeviceAddress(address);
        mapping = mapping == null ? implicit.table().device().containing(address) : mapping;
        mapping = mapping == null ? privates.onDevice(address) : mapping;
        return mapping == null ? context.memory().constants().device().containing(address) : mapping;
    }

    /** One copy may hold several of the host's allocations, and one allocation may be on the device only in part. */
    @Nullable
    Extent storageAt(long deviceAddress, RegionContext context) {
        if (context.isShared()) {
            return context.variables().storageOf(deviceAddress);
        }
        Mapping mapping = atDeviceAddress(deviceAddress, context);
        if (mapping == null) {
            return null;
        }
        Extent copied = new Extent(mapping.start(), mapping.end());
        Extent storage = context.variables().storageOf(deviceAddress - mapping.shift());
        Extent both = storage == null ? copied : copied.within(storage);
        return new Extent(both.start() + mapping.shift(), both.end() + mapping.shift());
    }

    /** Assigns to a shared variable wherever it lives. A pointer into an implicit copy would not outlast the region, so it becomes the host's. */
    void write(long address, Type type, long value, RegionContext context) {
        long bits = type == Type.PTR ? implicit.toHost(value) : value;
        Mapping mapping = copyAt(address, context);
        if (mapping == null) {
            context.memory().queues().settleHost(address, address + type.bytes());
            HostMemory.store(address, type, bits);
            return;
        }
        context.memory().transfers().store(mapping, address, type, bits, context.queue());
        if (mapping == implicit.table().host().containing(address)) {
            implicit.written(mapping, address, address + type.bytes());
        }
    }

    void copyBack(RegionContext context) {
        graph.restore(context);
        implicit.copyBack(context);
    }

    void free(RegionContext context) {
        graph.forget();
        implicit.free(context);
        privates.free(context);
    }

    /** Answers the use and returns 0, or returns an address in the implicit copy that it needs. */
    private long locate(PointerUse use, RegionContext context) {
        DeviceMemory memory = context.memory();
        if (answerPrivate(use, context)) {
            return 0;
        }
        ScatteredObjects.refuseWhole(use, context);
        MappingIndex present = memory.present().host();
        Mapping mapping = holding(use, present);
        if (mapping == null && answerOnDevice(use, context)) {
            return 0;
        }
        mapping = mapping == null ? SectionChoice.of(use, context) : mapping;
        if (mapping != null) {
            answerWith(use, mapping, 0, context);
            SectionChoice.warnOfOthers(use, mapping, context);
            return 0;
        }
        if (answerConstant(use, context)) {
            return 0;
        }
        SectionChoice.requireAbsent(use, context);
        Extent extent = context.variables().hasClause(Clause.DEVICEPTR, use.pointer)
                        && memory.device().info().kind() == DeviceKind.CUDA
                ? null
                : AbsentData.request(use, context, implicit);
        context.spoilRecording();
        if (extent == null) {
            Reach.answerUnchanged(use, null);
            return 0;
        }
        if (use.leadsToPointers) {
            graph.discover(
                    null,
                    Math.max(extent.start(), Reach.low(use)),
                    Math.min(extent.end(), Reach.high(use)),
                    AbsentData.arrayName(use, context.variables()),
                    context);
        }
        return extent.start();
    }

    /** The mapping that holds all that the use certainly touches, or if nothing is certain, all that it may touch. */
    private static @Nullable Mapping holding(PointerUse use, MappingIndex index) {
        if (!use.bounded) {
            return null;
        }
        boolean certain = Reach.isCertain(use);
        Mapping mapping = index.containing(certain ? Reach.certainLow(use) : Reach.low(use));
        return mapping != null
                        && (certain ? Reach.certainHigh(use) : Reach.high(use)) <= mapping.end() + index.shift(mapping)
                ? mapping
                : null;
    }

    private boolean answerOnDevice(PointerUse use, RegionContext context) {
        MappingIndex present = context.memory().present().device();
        MappingIndex allocated = context.memory().allocated();
        Mapping allocation = allocated.containing(Reach.anchor(use));
        if (answerIn(use, allocated, allocation == null ? allocated.containing(use.pointer) : allocation, context)) {
            return true;
        }
        Mapping mapping = holding(use, present);
        mapping = mapping == null ? present.through(use.pointer) : mapping;
        if (answerIn(use, present, mapping == null ? present.containing(Reach.anchor(use)) : mapping, context)) {
            return true;
        }
        if (privates.onDevice(use.pointer) instanceof Mapping own) {
            context.spoilRecording();
            Reach.answer(use, own, 0);
            return true;
        }
        Mapping copy = implicit.table().device().containing(use.pointer);
        if (copy != null) {
            Reach.answer(use, copy, 0);
            if (use.written) {
                copy.written(copy.start(), copy.end());
                implicit.written(copy, copy.start(), copy.end());
            }
        }
        return copy != null;
    }

    private boolean answerIn(PointerUse use, MappingIndex index, @Nullable Mapping mapping, RegionContext context) {
        if (mapping != null) {
            answerWith(use, mapping, index.shift(mapping), context);
        }
        return mapping != null;
    }

    /** The use's addresses are the mapping's host addresses plus {@code shift}. */
    private void answerWith(PointerUse use, Mapping mapping, long shift, RegionContext context) {
        Reach.requireInside(use, mapping.section(), shift, context.region().position());
        Reach.answer(use, mapping, mapping.shift() - shift);
        context.memory().queues().use(mapping, context.queue());
        if (use.written) {
            mapping.written(Reach.low(use) - shift, Reach.high(use) - shift);
        }
        if (context.recording() instanceof Recording recording) {
            recording.reliance().on(mapping);
            if (use.written) {
                recording.reliance().onWriting(mapping, Reach.low(use) - shift, Reach.high(use) - shift);
            }
        }
        long from = Math.max(mapping.start(), Reach.low(use) - shift);
        long to = Math.min(mapping.end(), Reach.high(use) - shift);
        if (use.leadsToPointers && from < to && mapping.shift() != 0 && !context.isShared()) {
            graph.discover(mapping, from, to, AbsentData.arrayName(use, context.variables()), context);
        }
    }

    private boolean answerPrivate(PointerUse use, RegionContext context) {
        Mapping copy = privates.copyFor(use, context);
        if (copy != null) {
            answerWith(use, copy, 0, context);
        }
        return copy != null;
    }

    private boolean answerConstant(PointerUse use, RegionContext context) {
        RegionVariables variables = context.variables();
        int variable = variables.containing(use.pointer);
        if (variable < 0
                || variables.kind(variable) != HostVariable.Kind.CONSTANT
                || variables.use(variable).symbol() < 0) {
            return false;
        }
        PresentTable constants = context.memory().constants();
        Mapping copy = constants.host().containing(use.pointer);
        if (copy == null) {
            copy = context.copy(
                    context.section(
                            variables.use(variable).variable().name(),
                            variables.extent(variable),
                            variables.address(variable),
                            0),
                    true);
            constants.add(copy);
            context.queue().finish(); // every queue may use it from now on
        }
        answerWith(use, copy, 0, context);
        return true;
    }

    private void answerImplicit(PointerUse use, Mapping copy) {
        Reach.answer(use, copy, copy.shift());
        if (use.written) {
            copy.written(Reach.low(use), Reach.high(use));
            implicit.written(copy, Reach.low(use), Reach.high(use));
        }
    }

    /** A pointer that is only compared or stored needs no data, but is translated if it has some. */
    private void answerUntouched(PointerUse use, RegionContext context) {
        Reach.answerUnchanged(use, null);
        MappingIndex present = context.memory().present().host();
        Mapping mapping = present.through(use.pointer);
        mapping = mapping == null ? implicit.table().host().containing(use.pointer) : mapping;
        mapping = mapping == null ? present.containing(use.pointer - 1) : mapping;
        if (mapping != null) {
            Reach.answer(use, mapping, mapping.shift());
        }
        if (context.recording() instanceof Recording recording) {
            if (mapping == null) {
                recording.reliance().onHost(use.pointer - 1, 2);
            } else {
                recording.reliance().on(mapping);
            }
        }
    }
}
