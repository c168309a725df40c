package org.accrun.tests;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A value of {@code --device}, and the host that drives it. */
public record TestDevice(String option, TestHost host) {
    public TestDevice(String option) {
        this(option, TestHost.SULONG);
    }

    TestDevice from(TestHost other) {
        return new TestDevice(option, other);
    }

    @Override
    public String toString() {
        return option + (host == TestHost.SULONG ? "" : ", " + host.name().toLowerCase(Locale.ROOT));
    }

    static final TestDevice HOST = new TestDevice("host");

    static List<TestDevice> all() {
        return Stream.of("host", "opencl", "multicore", "tornado", "cuda")
                .map(TestDevice::new)
                .toList();
    }

    String kind() {
        return option.split(":", -1)[0];
    }

    public boolean sharesMemory() {
        return kind().equals("host") || kind().equals("multicore");
    }

    String memory() {
        return sharesMemory() ? "shared" : "separate";
    }

    boolean isNamedBy(String word) {
        return word.equals(kind()) || word.equals(memory()) || host.isNamedBy(word);
    }

    /** Why its tests are skipped on this machine. The other devices must be there, so their absence is a failure. */
    Optional<String> absence() {
        if (kind().equals("tornado") && System.getenv("TORNADOVM_HOME") == null) {
            return Optional.of("TORNADOVM_HOME is not set");
        }
        if (kind().equals("cuda") && !Files.exists(Path.of("/dev/nvidiactl"))) {
            return Optional.of("there is no NVIDIA GPU");
        }
        return Optional.empty();
    }
}
