package org.accrun.launcher.linked;

import org.accrun.frontend.elf.Payload;
import org.accrun.frontend.elf.Unit;
import org.accrun.runtime.memory.HostMemory;

/** A program or library of this process, known by the address of its {@code struct module} from {@code module.h}. */
record LoadedFile(long address, Payload payload) {
    private static final int SYMBOLS = 8;
    private static final int PAYLOAD = 16;
    private static final int PAYLOAD_BYTES = 24;

    static LoadedFile at(long module) {
        long link = HostMemory.word(module);
        return new LoadedFile(
                module,
                Payload.read(
                        HostMemory.at(HostMemory.word(link + PAYLOAD), HostMemory.word(link + PAYLOAD_BYTES))
                                .asByteBuffer(),
                        ""));
    }

    Unit head() {
        return payload.own().head();
    }

    String name() {
        return payload.own().name();
    }

    /** An entry of its table of addresses. */
    long symbol(int index) {
        return HostMemory.word(HostMemory.word(address + SYMBOLS) + (long) Long.BYTES * index);
    }
}
