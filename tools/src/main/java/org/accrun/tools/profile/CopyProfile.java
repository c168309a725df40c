package org.accrun.tools.profile;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.ProgramMemory;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.directive.Site;
import org.jspecify.annotations.Nullable;

/** The copies of one variable by one line, in one direction. */
public final class CopyProfile {
    public final Position position;
    public final String variable;
    public final boolean toDevice;
    public final DeviceInfo device;

    /** The directive that made them, or null for a routine of the API. */
    public final Site.@Nullable Kind directive;

    /** A timed copy stands for others, so those must be about as long. */
    private final Map<Long, Timing> bySize = new HashMap<>();

    private final Set<Long> starts = new HashSet<>();
    private @Nullable Section section;
    private long bytes;
    private long repeats;

    CopyProfile(Event.Copy first, @Nullable Site site) {
        this.position = first.traffic().position();
        this.variable = first.traffic().variable();
        this.toDevice = first.direction() == ProgramMemory.Direction.TO_DEVICE;
        this.device = first.memory().device().info();
        this.directive = site == null ? null : site.kind();
    }

    void count(Event.Copy copy) {
        bytes += copy.bytes();
        Mapping mapping = copy.mapping();
        // A few addresses are enough to see arrays that take turns.
        if (mapping != null && (starts.contains(copy.host()) || (starts.size() < 8 && !starts.add(copy.host())))) {
            repeats++;
            section = section != null && section.bytes() >= mapping.section().bytes() ? section : mapping.section();
        }
    }

    /** That of the copies whose size has the same four leading bits. */
    Timing timingOf(long size) {
        long step = Math.max(1, Long.highestOneBit(size) / 8);
        return bySize.computeIfAbsent(size - size % step, _ -> new Timing());
    }

    public Timing timing() {
        return Timing.sum(bySize.values());
    }

    public long bytes() {
        return bytes;
    }

    /** How many of them moved memory that an earlier one had. */
    public long repeats() {
        return repeats;
    }

    /** The largest section that was copied again. */
    public Optional<Section> repeated() {
        return Optional.ofNullable(section);
    }
}
