package org.accrun.runtime.data;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongConsumer;
import org.accrun.runtime.device.DeviceQueue;

/** Times stretches of a queue's work by the device's clock, without waiting for them. */
public final class Stopwatch {
    private record Lap(DeviceQueue.Event start, DeviceQueue.Event end, LongConsumer nanoseconds) {}

    private final Deque<Lap> running = new ArrayDeque<>();

    /** Ends the stretch that began at {@code start}. Its time is handed on once it is over. */
    public void lap(DeviceQueue.Event start, DeviceQueue queue, LongConsumer nanoseconds) {
        running.add(new Lap(start, queue.mark(), nanoseconds));
        read();
    }

    /** Counts the stretches that are over. */
    void read() {
        while (!running.isEmpty() && running.getFirst().end().hasHappened()) {
            Lap lap = running.removeFirst();
            try (DeviceQueue.Event start = lap.start();
                    DeviceQueue.Event end = lap.end()) {
                lap.nanoseconds().accept(Math.round(end.secondsSince(start) * 1e9));
            }
        }
    }
}
