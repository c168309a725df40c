package org.accrun.runtime.launch;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Preference;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;

/** The schedule that the user saved for a nest on a device, whatever its sizes. Its file holds a {@link Preference}. */
public final class SavedSchedule {
    private SavedSchedule() {}

    /** {@code directory} is that of {@link Tuning}. */
    public static Path file(Path directory, DeviceInfo device, Nest nest) {
        Position position = nest.position();
        String key = String.join(
                "\n",
                device.kind().word(),
                device.name(),
                Path.of(position.file()).toAbsolutePath().normalize().toString(),
                position.line() + ":" + position.column(),
                String.valueOf(Stmts.size(nest.body())));
        return saved(directory)
                .resolve(UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8))
                        .toString());
    }

    /** The saved schedule alone, or else the candidates. */
    static List<Schedule> orElse(List<Schedule> candidates, Scheduler scheduler, Device device, Tuning tuning) {
        Path directory = tuning.directory();
        if (directory == null || tuning.mode() == Tuning.Mode.OFF || !Files.isDirectory(saved(directory))) {
            return candidates;
        }
        try {
            String text = Files.readString(
                    file(directory, device.info(), scheduler.parallelism().nest()));
            return List.of(Preference.parse(text).schedule(scheduler, device.target(), candidates));
        } catch (IOException | Failure absentOrUnfit) {
            return candidates;
        }
    }

    private static Path saved(Path directory) {
        return directory.resolve("saved");
    }
}
