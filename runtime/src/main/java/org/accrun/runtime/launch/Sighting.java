package org.accrun.runtime.launch;

import java.util.Map;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.runtime.device.Device;

/**
 * What a region's first launch shows of the program. Other regions are likely to have the same values under the same names.
 *
 * @param values of the variables' parts, and of their addresses, by {@link #name}
 */
public record Sighting(Map<String, Long> values, boolean severalGangs, Device device) {
    /** In place of the offset of a part. */
    static final long ADDRESS = -1;

    static String name(HostVariable variable, long offset) {
        return variable.name() + " " + variable.bytes() + " " + offset;
    }
}
