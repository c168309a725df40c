package org.accrun.runtime.execution;

import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.selection.Controls;
import org.accrun.runtime.selection.DeviceType;
import org.jspecify.annotations.Nullable;

/** The routines and directives that ask about devices, choose them, and start and stop them. */
final class DeviceRoutines {
    private static final int MEMORY = 1;
    private static final int FREE_MEMORY = 2;
    private static final int SHARED_MEMORY_SUPPORT = 3;
    private static final int NAME = 0x10001;
    private static final int VENDOR = 0x10002;
    private static final int DRIVER = 0x10003;

    /** Stands for a device number where the program gives none. */
    static final long ANY = Long.MIN_VALUE;

    private final Run run;
    private final Controls controls;

    DeviceRoutines(Run run, Controls controls) {
        this.run = run;
        this.controls = controls;
    }

    static DeviceType type(long number) {
        DeviceType type = DeviceType.numbered((int) number);
        if (type == null) {
            throw Failure.program(
                    Position.UNKNOWN,
                    (int) number + " is not a value of acc_device_t; acc_get_device_type() gives the current one");
        }
        return type;
    }

    /** {@code init}, {@code shutdown} or {@code set}. */
    void directive(Directive directive) {
        Site site = directive.site();
        if (site.has(Clause.DEFAULT_ASYNC)) {
            controls.setDefaultAsync(directive.value(Clause.DEFAULT_ASYNC, 0, 0));
            if (!site.has(Clause.DEVICE_TYPE) && !site.has(Clause.DEVICE_NUM)) {
                return;
            }
        }
        Row types = site.row(Clause.DEVICE_TYPE);
        for (String name : (types == null ? "current" : types.text()).split(",", 0)) {
            DeviceType type = name.equals("*") ? DeviceType.CURRENT : DeviceType.named(name);
            if (type == null) {
                throw Failure.program(
                        site.position(),
                        "there is no device type '" + name
                                + "'; use nvidia, radeon, opencl, tornado, multicore, host or default");
            }
            act(site.kind(), type, directive.value(Clause.DEVICE_NUM, ANY, ANY), site.position());
        }
    }

    void act(Site.Kind action, DeviceType named, long number, Position position) {
        DeviceType type = named == DeviceType.NONE ? DeviceType.CURRENT : named;
        if (!controls.has(type, position)) {
            return;
        }
        int index = number == ANY ? controls.numberOf(type) : (int) number;
        switch (action) {
            case SET -> controls.select(type, index);
            case INIT -> {
                initialise(controls.device(type, index));
                controls.selectUnlessOverruled(type, index);
            }
            default -> {
                for (DataEnvironment device : number == ANY ? inUse(type) : List.of(controls.device(type, index))) {
                    synchronized (device) {
                        device.shutDown();
                    }
                }
            }
        }
    }

    long property(int number, DeviceType type, int property) {
        DataEnvironment device = existing(number, type);
        if (device == null) {
            return 0;
        }
        synchronized (device) {
            return switch (property) {
                case MEMORY -> device.info().memoryBytes();
                case FREE_MEMORY -> device.programMemory().freeBytes();
                case SHARED_MEMORY_SUPPORT -> device.isShared() ? 1 : 0;
                default -> 0;
            };
        }
    }

    @Nullable
    String textProperty(int number, DeviceType type, int property) {
        DataEnvironment device = existing(number, type);
        return device == null
                ? null
                : switch (property) {
                    case NAME -> device.info().name();
                    case VENDOR -> device.info().vendor();
                    case DRIVER -> device.info().driver();
                    default -> null;
                };
    }

    private @Nullable DataEnvironment existing(int number, DeviceType type) {
        if (type == DeviceType.CURRENT) {
            return controls.current();
        }
        return number >= 0 && number < controls.devicesOf(type).size() ? controls.device(type, number) : null;
    }

    private List<DataEnvironment> inUse(DeviceType type) {
        List<DeviceInfo> named = controls.devicesOf(type);
        return run.devices().inUse().stream()
                .filter(device -> named.contains(device.info()))
                .toList();
    }

    /** Programs do this to keep one-time costs out of their timers, so it includes the work ahead. */
    private void initialise(DataEnvironment device) {
        if (device.info().kind() != DeviceKind.HOST) {
            synchronized (device) {
                device.open();
            }
            long start = System.nanoTime();
            run.errands().finish(true);
            run.program().pace().waiting().opening().addTime(System.nanoTime() - start);
        }
    }
}
