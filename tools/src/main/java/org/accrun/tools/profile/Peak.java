package org.accrun.tools.profile;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.frontend.files.CacheFile;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.launch.RegionCode;
import org.accrun.tools.replay.StandaloneLaunch;

/**
 * What accrun's own simplest kernels and copies reach on a device, per second. It is measured once, and kept in the cache.
 *
 * @param doubleOperations 0 on a device without double precision
 */
public record Peak(double bytes, double floatOperations, double doubleOperations, double toDevice, double toHost) {
    private static final int ROUNDS = 5;
    private static final int CHAINS = 8;
    private static final int STEPS = 16;

    /**
     * The peak of a device, if it is known or can be measured.
     *
     * @param measure allows work on the device
     * @param passed tells that the run has beaten a peak, which then stems from a busy machine and is measured again
     */
    static Optional<Peak> of(DeviceMemory memory, Path directory, boolean measure, Predicate<Peak> passed) {
        DeviceInfo info = memory.device().info();
        String key = String.join("\n", info.kind().word(), info.name(), info.driver());
        Path file = directory.resolve(
                UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8)).toString());
        Optional<Peak> kept = CacheFile.read(file)
                .map(text -> new String(text, StandardCharsets.UTF_8)
                        .lines()
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .map(rates -> new Peak(rates[0], rates[1], rates[2], rates[3], rates[4]));
        if (!measure || kept.filter(passed.negate()).isPresent()) {
            return kept;
        }
        Optional<Peak> best =
                Stream.of(kept, measure(memory)).flatMap(Optional::stream).reduce(Peak::best);
        best.ifPresent(peak -> peak.keep(file));
        return best;
    }

    private Peak best(Peak other) {
        return new Peak(
                Math.max(bytes, other.bytes),
                Math.max(floatOperations, other.floatOperations),
                Math.max(doubleOperations, other.doubleOperations),
                Math.max(toDevice, other.toDevice),
                Math.max(toHost, other.toHost));
    }

    private void keep(Path file) {
        try {
            CacheFile.write(
                    file,
                    Stream.of(bytes, floatOperations, doubleOperations, toDevice, toHost)
                            .map(String::valueOf)
                            .collect(Collectors.joining("\n"))
                            .getBytes(StandardCharsets.UTF_8));
        } catch (IOException unwritable) {
            // The next run measures again.
        }
    }

    private static Optional<Peak> measure(DeviceMemory memory) {
        Device device = memory.device();
        // Larger than the caches, and for arithmetic enough to fill the device for a few milliseconds.
        long bytes = device.info().gpu() ? 512L << 20 : 128L << 20;
        long elements = device.info().gpu() ? 1 << 24 : 1 << 18;
        long block = device.allocate(bytes);
        if (block == 0) {
            return Optional.empty();
        }
        try {
            StandaloneLaunch launch = new StandaloneLaunch(memory, block, block + bytes / 2);
            launch.queue().zero(block, bytes);
            CopyRates copies =
                    device.info().sharedMemory() ? new CopyRates(0, 0) : CopyRates.measure(launch, block, bytes / 4);
            return Optional.of(new Peak(
                    bytes / seconds(launch, "f32", bytes / 8, "y0 = x + 1.0f", 1),
                    2.0 * CHAINS * STEPS * elements / seconds(launch, "f32", elements, chains("f"), CHAINS),
                    doubles(launch, elements),
                    copies.toDevice(),
                    copies.toHost()));
        } finally {
            device.free(block);
        }
    }

    private static double doubles(StandaloneLaunch launch, long elements) {
        try {
            return 2.0 * CHAINS * STEPS * elements / seconds(launch, "f64", elements, chains(""), CHAINS);
        } catch (Failure refused) {
            return 0;
        }
    }

    /** Independent chains of multiplications and additions, in the IR's text. */
    private static String chains(String suffix) {
        StringJoiner text = new StringJoiner("\n");
        for (int step = 0; step < STEPS; step++) {
            for (int chain = 0; chain < CHAINS; chain++) {
                text.add("y" + chain + " = " + (step == 0 ? "x" : "y" + chain) + " * x + " + (chain + 1) + "." + step
                        + suffix);
            }
        }
        return text.toString();
    }

    private static double seconds(StandaloneLaunch launch, String type, long elements, String work, int results) {
        int size = type.equals("f32") ? 4 : 8;
        String sum = IntStream.range(0, results).mapToObj(i -> "y" + i).collect(Collectors.joining(" + "));
        RegionCode code = new RegionCode(
                IrParser.parseProgram("region parallel(a:ptr = value 8 \"\", b:ptr = value 8 \"\") @\"peak\":1:1 {\n"
                        + "for i = 0L to " + elements + "L acc independent {\nx = " + type + "[a + i *! " + size + "]\n"
                        + work + "\n"
                        + type + "[b + i *! " + size + "] = " + sum + "\n}\n}"),
                0);
        // The JVM compiles a kernel for the cores only after it has run for a while.
        double best = launch.time(code);
        long deadline = System.nanoTime() + (launch.device().info().sharedMemory() ? 700_000_000 : 0);
        for (int round = 0; round < ROUNDS || System.nanoTime() - deadline < 0; round++) {
            best = Math.min(best, launch.time(code));
        }
        return best;
    }

    public double copying(boolean towardsDevice) {
        return towardsDevice ? toDevice : toHost;
    }

    public double operations(boolean doubles) {
        return doubles ? doubleOperations : floatOperations;
    }
}
