package org.accrun.tests.fuzz;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import picocli.CommandLine.Option;

/** The options of every random test: which seeds run, on which devices, and under which command. */
public final class Trial {
    @Option(names = "--seed", paramLabel = "N", description = "The first seed. The others count up from it.")
    private long seed = 1;

    @Option(names = "--only", split = ",", paramLabel = "SEED", description = "Run these seeds instead.")
    private List<Long> only = List.of();

    @Option(names = "--device", split = ",", paramLabel = "KIND", description = "The devices to check, or none.")
    private List<String> devices = List.of("multicore", "opencl");

    @Option(names = "--accrun", paramLabel = "FILE", description = "The command to test.")
    private Path accrun = Path.of("target/accrun/bin/accrun");

    /** For the command line's parser. */
    public Trial() {}

    /** The seeds that were named, or else {@code count} from the first on. */
    public List<Long> seeds(int count) {
        return only.isEmpty() ? LongStream.range(seed, seed + count).boxed().toList() : only;
    }

    public List<List<Long>> batches(int count, int size) {
        return seeds(count).stream().gather(Gatherers.windowFixed(size)).toList();
    }

    public List<String> devices() {
        return devices.stream().filter(name -> !name.equals("none")).toList();
    }

    public Path accrun() {
        return accrun;
    }
}
