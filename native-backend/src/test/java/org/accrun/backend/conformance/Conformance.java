package org.accrun.backend.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceOptions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;

/** The list of checks. As a program, it runs them on every device at hand, for a machine without Maven. */
public final class Conformance {
    private Conformance() {}

    /** Something that holds for a device. */
    record Check(String name, Consumer<Device> body) {}

    private static List<Check> checks(Target target) {
        List<Check> checks = new ArrayList<>(QueueChecks.all());
        checks.add(new Check("integer operators", device -> OperatorTable.check(device, Operations.ofIntegers())));
        checks.add(new Check("float operators", device -> OperatorTable.check(device, Operations.ofFloats())));
        checks.add(new Check("libm", device -> OperatorTable.check(device, Operations.ofLibm())));
        for (Kernel kernel : SampleKernels.all()) {
            if (SampleKernels.suits(kernel, target)) {
                checks.add(new Check(kernel.name(), device -> Differential.check(device, kernel)));
            }
        }
        return checks;
    }

    /** A test for each check on each device of a back end. */
    public static Stream<DynamicContainer> tests(Backend backend) {
        return backend.survey().devices().stream().map(info -> {
            Device device = backend.open(info.index(), DeviceOptions.DEFAULT);
            Stream<DynamicTest> tests = checks(device.target()).stream()
                    .map(check -> DynamicTest.dynamicTest(
                            check.name(), () -> check.body().accept(device)));
            return DynamicContainer.dynamicContainer(info.name(), tests.onClose(device::close));
        });
    }

    /** The arguments are kinds of device; without any, all kinds are checked. */
    public static void main(String[] kinds) {
        boolean passed = true;
        for (Backend backend : ServiceLoader.load(Backend.class)) {
            if (kinds.length == 0 || List.of(kinds).contains(backend.kind().word())) {
                Backend.Survey survey = backend.survey();
                System.out.println(
                        backend.kind().word() + ": " + survey.devices().size() + " found. " + survey.missing());
                for (DeviceInfo info : survey.devices()) {
                    passed &= info.sharedMemory() || passes(backend, info);
                }
            }
        }
        System.exit(passed ? 0 : 1);
    }

    private static boolean passes(Backend backend, DeviceInfo info) {
        boolean passed = true;
        try (Device device = backend.open(info.index(), DeviceOptions.DEFAULT)) {
            for (Check check : checks(device.target())) {
                try {
                    check.body().accept(device);
                    System.out.println("ok     " + check.name() + " on " + info.name());
                } catch (RuntimeException | AssertionError e) {
                    passed = false;
                    System.out.println("FAILED " + check.name() + " on " + info.name());
                    e.toString().lines().limit(20).forEach(System.out::println);
                }
            }
        }
        return passed;
    }
}
