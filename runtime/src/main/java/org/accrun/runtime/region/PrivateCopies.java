package org.accrun.runtime.region;

import java.util.IdentityHashMap;
import java.util.List;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.data.Transfers;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.launch.PointerUse;
import org.jspecify.annotations.Nullable;

/** The device's copies of a region's private storage, which are made when a kernel needs them and never copied back. */
final class PrivateCopies {
    private final PrivateStorage storage = new PrivateStorage();
    private final IdentityHashMap<PrivateStorage.Item, Mapping> copies = new IdentityHashMap<>();

    PrivateStorage storage() {
        return storage;
    }

    List<Launch.PrivateSection> sections() {
        return storage.items().isEmpty()
                ? List.of()
                : storage.items().stream()
                        .filter(PrivateStorage.Item::named)
                        .map(item -> new Launch.PrivateSection(
                                item.section().base(),
                                item.section().start() - item.section().base(),
                                item.section().bytes()))
                        .toList();
    }

    boolean covers(long address) {
        return holding(address) != null;
    }

    @Nullable
    Mapping existing(long address) {
        return copies.isEmpty() ? null : copies.get(holding(address));
    }

    /** The copy at a device address, which an earlier kernel of the region has computed. */
    @Nullable
    Mapping onDevice(long address) {
        for (Mapping copy : copies.isEmpty() ? List.<Mapping>of() : copies.values()) {
            if (copy.contains(address - copy.shift(), address - copy.shift() + 1)) {
                return copy;
            }
        }
        return null;
    }

    /** The copy that the use's accesses belong in, or null if they are to shared storage. */
    @Nullable
    Mapping copyFor(PointerUse use, RegionContext context) {
        PrivateStorage.Item found = holding(Reach.anchor(use));
        for (int i = 0; found == null && i < storage.items().size(); i++) {
            PrivateStorage.Item item = storage.items().get(i);
            found = item.section().base() == use.pointer && !(item.inPlace() && Reach.isCertain(use)) ? item : null;
        }
        return found == null ? null : copies.computeIfAbsent(found, item -> make(item, context));
    }

    private static Mapping make(PrivateStorage.Item item, RegionContext context) {
        Section section = item.section();
        Mapping copy = context.memory().map(section, context.queue());
        if (item.initialised()) {
            context.memory()
                    .transfers()
                    .toDevice(copy, section.extent(), context.region().traffic(section.name()), context.queue());
            if (!Transfers.takesAtOnce(section.bytes())) {
                context.queue().finish(); // the source is gone as soon as the construct returns
            }
        }
        return copy;
    }

    void free(RegionContext context) {
        if (!copies.isEmpty()) {
            copies.values().forEach(copy -> context.memory().free(copy, context.queue()));
            copies.clear();
        }
        storage.clear();
    }

    private PrivateStorage.@Nullable Item holding(long address) {
        for (int i = 0; i < storage.items().size(); i++) {
            if (storage.items().get(i).section().extent().contains(address, address + 1)) {
                return storage.items().get(i);
            }
        }
        return null;
    }
}
