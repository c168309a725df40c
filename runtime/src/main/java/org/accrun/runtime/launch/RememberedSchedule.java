package org.accrun.runtime.launch;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.runtime.device.DeviceInfo;
import org.jspecify.annotations.Nullable;

/** The schedule that won for one nest, at one set of sizes, on one kind of device. Its file has a line for each rival, with its microseconds, and the winner first. */
final class RememberedSchedule {
    record Timing(Schedule schedule, double seconds) {}

    private final @Nullable Path file;

    RememberedSchedule(@Nullable Path directory, DeviceInfo device, Nest nest, long[] steering) {
        String key = String.join(
                "\n",
                device.kind().word(),
                device.name(),
                device.driver(),
                IrPrinter.print(nest.body()),
                Arrays.toString(steering));
        this.file = directory == null
                ? null
                : directory.resolve(UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8))
                        .toString());
    }

    /** The winner, if one is remembered and is still a candidate. Whatever else the file holds is ignored. */
    Optional<Schedule> among(List<Schedule> candidates) {
        if (file == null) {
            return Optional.empty();
        }
        try {
            String description = Files.readString(file).split("\t", -1)[0];
            return candidates.stream()
                    .filter(schedule -> schedule.describe().equals(description))
                    .findFirst();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    void remember(List<Timing> ranking) {
        if (file == null) {
            return;
        }
        try {
            Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), "partial", null);
            try {
                Files.move(
                        Files.write(
                                partial,
                                ranking.stream()
                                        .map(t -> t.schedule().describe() + "\t" + Math.round(t.seconds() * 1e6))
                                        .toList()),
                        file,
                        StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException unwritable) {
            // The next run measures again.
        }
    }
}
