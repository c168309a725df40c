package org.accrun.runtime.data;

import java.util.ArrayDeque;
import java.util.Deque;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.report.Tally;

/** Times stretches of a queue's work by the device's clock, without waiting for them. */
public final class Stopwatch {
    private record Lap(DeviceQueue.Event start, DeviceQueue.Event end, Tally tally, long weight) {}

    private final Deque<Lap> running = new ArrayDeque<>();

    /** Ends the stretch that began at {@code start}. It stands for {@code weight} like it. */
    public void lap(DeviceQueue.Event start, DeviceQueue queue, Tally tally, long weight) {
        running.add(new Lap(start, queue.mark(), tally, weight));
        read();
    }

    /** Counts the stretches that are over. */
    void read() {
        while (!running.isEmpty() && running.getFirst().end().hasHappened()) {
            Lap lap = running.removeFirst();
            try (DeviceQueue.Event start = lap.start();
                    DeviceQueue.Event end = lap.end()) {
                lap.tally().addTime(Math.round(end.secondsSince(start) * 1e9 * lap.weight()));
            }
        }
    }
}
