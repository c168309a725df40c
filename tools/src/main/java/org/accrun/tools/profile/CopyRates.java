package org.accrun.tools.profile;

import java.lang.foreign.Arena;
import java.util.function.LongConsumer;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.tools.replay.StandaloneLaunch;

/**
 * The most bytes a second that copies reach. A program's copies are fastest from memory that the runtime has pinned, and on a CPU
 * at a size that fits a cache. So all of those are tried, and timed by the device's events as the program's are.
 */
record CopyRates(double toDevice, double toHost) {
    private static final long SMALLEST_BYTES = 16 << 10;
    private static final int ROUNDS = 8;
    private static final int PAGE = 4096;

    /** {@code block} is so many {@code bytes} of the device's memory. */
    static CopyRates measure(StandaloneLaunch launch, long block, long bytes) {
        try (Arena arena = Arena.ofShared()) {
            long host = arena.allocate(bytes, PAGE).address();
            boolean pinned = launch.device().pin(host, bytes);
            try {
                return new CopyRates(
                        best(launch, bytes, size -> launch.queue().copyToDevice(block, host, size)),
                        best(launch, bytes, size -> launch.queue().copyToHost(host, block, size)));
            } finally {
                if (pinned) {
                    launch.device().unpin(host);
                }
            }
        }
    }

    private static double best(StandaloneLaunch launch, long bytes, LongConsumer copy) {
        double best = 0;
        for (long size = bytes; size >= SMALLEST_BYTES; size /= 2) {
            for (int round = 0; round < ROUNDS; round++) {
                try (DeviceQueue.Event start = launch.queue().mark()) {
                    copy.accept(size);
                    try (DeviceQueue.Event end = launch.queue().mark()) {
                        launch.finish();
                        double seconds = end.secondsSince(start);
                        best = seconds > 0 ? Math.max(best, (double) size / seconds) : best;
                    }
                }
            }
        }
        return best;
    }
}
