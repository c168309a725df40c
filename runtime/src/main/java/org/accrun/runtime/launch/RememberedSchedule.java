package org.accrun.runtime.launch;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.runtime.device.DeviceInfo;
import org.jspecify.annotations.Nullable;

/** The schedule that won for one nest, at one set of sizes, on one kind of device. It is kept in a file of one line. */
final class RememberedSchedule {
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
                : directory.resolve(java.util
                        .UUID
                        .nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8))
                        .toString());
    }

    /** The winner, if one is remembered and is still a candidate. Whatever else the file holds is ignored. */
    Optional<Schedule> among(List<Schedule> candidates) {
        if (file == null) {
            return Optional.empty();
        }
        try {
            String description = Files.readString(file);
            return candidates.stream()
                    .filter(schedule -> schedule.describe().equals(description))
                    .findFirst();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    void remember(Schedule winner) {
        if (file == null) {
            return;
        }
        try {
            Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), "partial", null);
            Files.move(
                    Files.writeString(partial, winner.describe()), file, java.nio.file.StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException unwritable) {
            // The next run measures again.
        }
    }
}
