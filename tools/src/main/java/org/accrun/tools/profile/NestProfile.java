package org.accrun.tools.profile;

import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.runtime.device.DeviceInfo;
import org.jspecify.annotations.Nullable;

/** The launches of one loop nest on one device. */
public final class NestProfile {
    public final Position position;
    public final DeviceInfo device;
    public final KernelTiming main = new KernelTiming();

    /** The kernels that finish its reductions. */
    public final KernelTiming finishing = new KernelTiming();

    private final Map<Parallelism, Cost> analysed = new WeakHashMap<>();

    private @Nullable Parallelism parallelism;
    private @Nullable Schedule schedule;

    private double bytes;
    private double operations;
    private double work;
    private boolean known = true;
    private boolean doubles;
    private int groups;

    NestProfile(Position position, DeviceInfo device) {
        this.position = position;
        this.device = device;
    }

    /** The launch has {@code scale} times the iterations that were analysed. */
    void scheduled(Parallelism sizes, Schedule chosen, double scale) {
        Cost cost = analysed.computeIfAbsent(sizes, Cost::of);
        bytes += scale * cost.bytes();
        operations += scale * cost.operations();
        known &= cost.known();
        doubles |= cost.doubles();
        if (parallelism == null || sizes.footprint().work() >= work) {
            work = sizes.footprint().work();
            parallelism = sizes;
            schedule = chosen;
        }
    }

    void started(int groupCount) {
        groups = groupCount;
    }

    /** Its time, had the device been ready for its kernels. */
    public double seconds() {
        return main.warmSeconds() + finishing.warmSeconds();
    }

    /** What the device took besides to finish compiling them. */
    double warmingUp() {
        return main.warmingUp() + finishing.warmingUp();
    }

    /** Whether it writes an array of that name, or a member of it. */
    public boolean writes(String array) {
        Nest nest = parallelism().nest();
        return nest.pointers().stream()
                .filter(nest::writes)
                .map(root -> parallelism().footprint().extent(root).lowest().name())
                .anyMatch(name -> name.matches("(?i)" + Pattern.quote(array) + "\\b.*"));
    }

    /** Whether its bytes and operations could be counted. */
    public boolean hasRates() {
        return known && seconds() > 0;
    }

    public double bytes() {
        return bytes;
    }

    public double operations() {
        return operations;
    }

    public boolean usesDoubles() {
        return doubles;
    }

    /** Roughly how many statements its largest launch ran. */
    public double work() {
        return work;
    }

    public int groups() {
        return groups;
    }

    /** That of its largest launch. */
    public Parallelism parallelism() {
        return Objects.requireNonNull(parallelism);
    }

    public Schedule schedule() {
        return Objects.requireNonNull(schedule);
    }
}
