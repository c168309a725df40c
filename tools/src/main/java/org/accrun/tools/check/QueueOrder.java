package org.accrun.tools.check;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.ActivityQueues;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.memory.Ranges;
import org.accrun.tools.source.Figures;

/**
 * Finds work that nothing orders after the queued work on the same data. It goes by the waits that the program makes,
 * not by when the work happened to end: each queue, and the host, knows up to which tick it has waited for each queue.
 */
final class QueueOrder {
    /** Stands for the host's memory, where a {@link MappedData} stands for its device copy. */
    static final Object HOST = new Object();

    /** A queue that the host never waits for forgets its oldest work. */
    private static final int MOST_PENDING = 512;

    /**
     * What one directive does to one array.
     *
     * @param action completes "this ...", as "copies `v` back" does
     */
    record Use(Object memory, Ranges addresses, boolean writes, Position position, String variable, String action) {}

    private record Pending(Use use, long tick) {}

    private static final class Queue {
        final int number;
        final Map<Queue, Long> awaited = new HashMap<>();
        final Deque<Pending> pending = new ArrayDeque<>();
        long tick = 1;

        Queue(int number) {
            this.number = number;
        }
    }

    private final Findings findings;
    private final Map<DeviceMemory, Map<Integer, Queue>> queues = new HashMap<>();
    private final Set<Queue> busy = new LinkedHashSet<>();
    private final Queue host = new Queue(ActivityQueues.SYNCHRONOUS);
    private boolean hostMemoryInUse;

    QueueOrder(Findings findings) {
        this.findings = findings;
    }

    /** Whether work in this queue needs to be told. */
    boolean matters(int async) {
        return async != ActivityQueues.SYNCHRONOUS || !busy.isEmpty();
    }

    boolean isHostMemoryInUse() {
        return hostMemoryInUse;
    }

    void use(DeviceMemory device, int async, Use use) {
        Queue queue = queue(device, async);
        for (Queue other : busy) {
            long known = queue.awaited.getOrDefault(other, 0L);
            for (Pending earlier : other.equals(queue) ? List.<Pending>of() : other.pending.reversed()) {
                if (earlier.tick() <= known) {
                    break;
                }
                if (earlier.use().memory().equals(use.memory())
                        && (earlier.use().writes() || use.writes())
                        && earlier.use().addresses().meets(use.addresses())) {
                    report(use, queue, earlier.use(), other);
                    break;
                }
            }
        }
        if (!queue.equals(host)) {
            keep(queue, use);
        }
    }

    /** Returns whether that is a fault. */
    boolean hostAccess(long start, long end, boolean writes, Position position) {
        for (Queue queue : busy) {
            for (Pending earlier : queue.pending) {
                Use use = earlier.use();
                if (use.memory().equals(HOST)
                        && (writes || use.writes())
                        && use.addresses().meets(start, end)) {
                    String action = (writes ? "writes `" : "reads `") + use.variable() + "` on the host";
                    report(
                            new Use(HOST, Ranges.of(start, end), writes, position, use.variable(), action),
                            host,
                            use,
                            queue);
                    return true;
                }
            }
        }
        return false;
    }

    void await(DeviceMemory device, int awaited, int waiter) {
        Queue waiting = queue(device, waiter);
        for (Queue other : queues.getOrDefault(device, Map.of()).values()) {
            if ((awaited == Event.Wait.ALL || awaited == other.number) && !other.equals(waiting)) {
                other.awaited.forEach((third, tick) -> waiting.awaited.merge(third, tick, Math::max));
                waiting.awaited.put(other, other.tick++);
            }
        }
        for (Queue queue : busy) {
            long known = host.awaited.getOrDefault(queue, 0L);
            while (!queue.pending.isEmpty() && queue.pending.getFirst().tick() <= known) {
                queue.pending.removeFirst();
            }
        }
        busy.removeIf(queue -> queue.pending.isEmpty());
        hostMemoryInUse &= busy.stream()
                .flatMap(queue -> queue.pending.stream())
                .anyMatch(p -> p.use().memory().equals(HOST));
    }

    private Queue queue(DeviceMemory device, int async) {
        return async == ActivityQueues.SYNCHRONOUS
                ? host
                : queues.computeIfAbsent(device, _ -> new HashMap<>()).computeIfAbsent(async, Queue::new);
    }

    private void keep(Queue queue, Use use) {
        busy.add(queue);
        hostMemoryInUse |= use.memory().equals(HOST);
        for (Pending earlier : queue.pending.reversed()) {
            Use same = earlier.use();
            if (earlier.tick() == queue.tick
                    && same.memory().equals(use.memory())
                    && same.writes() == use.writes()
                    && same.position().equals(use.position())
                    && same.variable().equals(use.variable())) {
                same.addresses().addAll(use.addresses());
                return;
            }
        }
        queue.pending.add(new Pending(use, queue.tick));
        if (queue.pending.size() > MOST_PENDING) {
            queue.pending.removeFirst();
        }
    }

    private void report(Use use, Queue queue, Use earlier, Queue other) {
        String remedy = queue.equals(host)
                ? "put `#pragma acc wait(" + other.number + ")` before it"
                : "add `wait(" + other.number + ")` to it, or use one queue for both";
        findings.report(
                "wait",
                use.position(),
                use.variable(),
                () -> List.of(
                        Diagnostic.error(
                                use.position(),
                                "this " + use.action() + " while queue " + other.number + ", from "
                                        + Figures.line(earlier.position(), use.position())
                                        + ", has not been waited for; " + remedy),
                        Diagnostic.note(earlier.position(), "this " + earlier.action() + " in queue " + other.number)));
    }
}
