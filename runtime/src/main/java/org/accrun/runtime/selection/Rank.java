package org.accrun.runtime.selection;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * This process's place in an MPI job. The launcher tells it through the environment, so it is known before
 * {@code MPI_Init}.
 *
 * @param local its number among the ranks on this machine
 * @param localRanks how many those are
 */
public record Rank(int number, int local, int localRanks, boolean hasPeers) {
    private static final Rank ALONE = new Rank(0, 0, 1, false);

    /** The variables that one launcher sets. */
    private record Launcher(String rank, String size, String local, String localSize) {}

    /** Slurm is last, because mpirun inside a job inherits its variables. A batch script has no step. */
    private static final List<Launcher> LAUNCHERS = List.of(
            new Launcher(
                    "OMPI_COMM_WORLD_RANK",
                    "OMPI_COMM_WORLD_SIZE",
                    "OMPI_COMM_WORLD_LOCAL_RANK",
                    "OMPI_COMM_WORLD_LOCAL_SIZE"),
            new Launcher("PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"),
            new Launcher("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"));

    public static Rank of(Map<String, String> environment) {
        for (Launcher launcher : LAUNCHERS) {
            if (environment.containsKey(launcher.size) && environment.containsKey(launcher.local)) {
                // Slurm lists the count of each machine, as in 4(x2),3, and the first is the largest.
                String localSize =
                        environment.getOrDefault(launcher.localSize, "1").split("[(,]", -1)[0];
                return new Rank(
                        DeviceRequest.count(environment, launcher.rank, 0),
                        DeviceRequest.count(environment, launcher.local, 0),
                        Math.max(1, DeviceRequest.count(launcher.localSize, localSize)),
                        DeviceRequest.count(environment, launcher.size, 1) > 1);
            }
        }
        return ALONE;
    }

    /** The rank's own name for a file that every rank writes: {@code run.json} becomes {@code run.2.json}. */
    public String own(String file) {
        if (!hasPeers || file.isEmpty() || file.startsWith("/dev/")) {
            return file;
        }
        int dot = file.lastIndexOf('.');
        int end = dot > file.lastIndexOf('/') + 1 ? dot : file.length();
        return file.substring(0, end) + "." + number + file.substring(end);
    }

    /**
     * How many threads keep the machine's ranks from crowding each other.
     *
     * @param usable the cores that the JVM may use, which a quota can make fewer than {@code own}
     * @param own the cores that this rank is bound to
     * @param all the cores that the launcher had to hand out
     */
    int cores(int usable, int own, int all) {
        int sharers = Math.clamp(Math.ceilDiv((long) localRanks * own, all), 1, localRanks);
        return Math.max(1, Math.min(own / sharers, usable < own ? usable / localRanks : usable));
    }

    /** The cores of the launcher: the nearest ancestor that is no rank, as a wrapper script is. */
    static int launchersCores() {
        Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
        while (ancestor.isPresent() && isRank(ancestor.get())) {
            ancestor = ancestor.get().parent();
        }
        return boundCores(ancestor.orElse(ProcessHandle.current()));
    }

    private static boolean isRank(ProcessHandle process) {
        String environment = "\0" + read(process, "environ");
        return LAUNCHERS.stream()
                .filter(launcher -> System.getenv(launcher.local) != null)
                .limit(1)
                .anyMatch(launcher -> environment.contains("\0" + launcher.local + "="));
    }

    static int boundCores(ProcessHandle process) {
        return read(process, "status")
                .lines()
                .filter(line -> line.startsWith("Cpus_allowed:"))
                .mapToInt(line -> line.substring(line.indexOf(':'))
                        .chars()
                        .map(digit -> Integer.bitCount(Math.max(0, Character.digit(digit, 16))))
                        .sum())
                .findFirst()
                .orElse(Runtime.getRuntime().availableProcessors());
    }

    /** Empty for a process of another user, as Slurm's daemon is. */
    private static String read(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc", String.valueOf(process.pid()), file), StandardCharsets.ISO_8859_1);
        } catch (IOException _) {
            return "";
        }
    }
}
