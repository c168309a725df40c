package org.accrun.tools.profile;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.accrun.runtime.data.ObservedQueue;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceQueue;
import org.jspecify.annotations.Nullable;

/** Times pieces of work in one queue with the device's events. It never waits for the device before the run has ended. */
final class QueueTimer {
    private record Piece(
            DeviceQueue.Event start,
            DeviceQueue.Event end,
            Timing timing,
            long weight,
            @Nullable Span span) {}

    private final ObservedQueue queue;
    private final Timeline timeline;
    private final Deque<Piece> pending = new ArrayDeque<>();

    /** The device tells only the time between events, so this one was waited for to tie its clock to the host's. */
    private final DeviceQueue.@Nullable Event origin;

    private final double originSeconds;
    private DeviceQueue.@Nullable Event start;
    private Timing timing = new Timing();
    private long weight;

    QueueTimer(ObservedQueue queue, Timeline timeline) {
        this.queue = queue;
        this.timeline = timeline;
        this.origin = timeline.hasRoom() ? queue.mark() : null;
        if (origin != null) {
            queue.finish();
        }
        this.originSeconds = timeline.now();
    }

    void begin(Timing of, boolean always) {
        timing = of;
        weight = timing.next(always || timeline.hasRoom());
        if (weight > 0) {
            collect();
            start = queue.mark();
        }
    }

    /** {@code span} describes the piece, and is asked only if the timeline takes it. */
    void end(Supplier<Span> span) {
        DeviceQueue.Event begun = start;
        if (begun != null) {
            start = null;
            pending.add(new Piece(begun, queue.mark(), timing, weight, timeline.hasRoom() ? span.get() : null));
        }
    }

    String track() {
        DeviceInfo device = queue.memory().device().info();
        return device.kind().word() + ":" + device.index()
                + (queue.number() < 0 ? "" : " async(" + queue.number() + ")");
    }

    /** Waits for the pieces that are still under way. */
    void finish() {
        if (!pending.isEmpty()) {
            queue.finish();
        }
    }

    void collect() {
        while (!pending.isEmpty() && pending.getFirst().end().hasHappened()) {
            Piece piece = pending.removeFirst();
            try (DeviceQueue.Event from = piece.start();
                    DeviceQueue.Event to = piece.end()) {
                double seconds = Math.max(0, to.secondsSince(from));
                piece.timing().add(seconds, piece.weight());
                if (piece.span() != null && origin != null) {
                    timeline.add(piece.span().at(originSeconds + from.secondsSince(origin), seconds));
                }
            }
        }
    }
}
