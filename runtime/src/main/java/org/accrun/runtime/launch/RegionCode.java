package org.accrun.runtime.launch;

import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.ir.Program;

/** The device code of one region, compiled as its launches need it. Any thread may call it. */
public final class RegionCode {
    public RegionCode(Program program, int region) {}

    public RegionFacts facts() {
        throw new UnsupportedOperationException();
    }

    /** Roughly how many operations the launch would execute. It touches no device. */
    public long work(Launch launch) {
        throw new UnsupportedOperationException();
    }

    /** Queues the region's work, waiting for the device only where the host needs a result. */
    public void run(Launch launch) {
        throw new UnsupportedOperationException();
    }
}
