package org.accrun.runtime.selection;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.ActivityQueues;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.report.Messages;
import org.jspecify.annotations.Nullable;

/** The internal control variables of one host thread: its current device and its default queue. */
public final class Controls {
    private static final int ASYNC_NOVAL = -1;
    private static final int ASYNC_DEFAULT = -3;

    private final Devices devices;
    private final Messages messages;
    private final Map<DeviceKind, DataEnvironment> lastOfKind = new EnumMap<>(DeviceKind.class);
    private @Nullable DataEnvironment chosen;
    private boolean typeChosen;
    private int defaultAsync;

    public Controls(Devices devices, Messages messages) {
        this.devices = devices;
        this.messages = messages;
    }

    public DataEnvironment current() {
        return chosen == null ? devices.initial() : chosen;
    }

    /** {@link #current}, unless finding it would load a driver. */
    public @Nullable DataEnvironment currentIfChosen() {
        return chosen == null ? devices.initialIfChosen() : chosen;
    }

    /** Whether neither the user nor the program has asked for a type of device. */
    public boolean isAutomatic() {
        return !typeChosen && devices.isAutomatic();
    }

    public List<DeviceInfo> devicesOf(DeviceType type) {
        return devices.ofType(
                type == DeviceType.CURRENT ? DeviceType.of(current().info().kind()) : type);
    }

    /** The number that a type's device has when the program names none, or -1 if there is no such device. */
    public int numberOf(DeviceType type) {
        List<DeviceInfo> candidates = devicesOf(type);
        if (candidates.isEmpty()) {
            return -1;
        }
        DataEnvironment last = lastOfKind.getOrDefault(candidates.getFirst().kind(), devices.initial());
        return Math.max(0, indexOf(last.info(), candidates));
    }

    /** The device of a type with a number, or for a negative number the one that the run started with. */
    public DataEnvironment device(DeviceType type, int number) {
        List<DeviceInfo> candidates = devicesOf(type);
        int index = number >= 0 ? number : Math.max(0, indexOf(devices.initial().info(), candidates));
        return devices.environment(devices.pick(type, candidates, index));
    }

    /**
     * Whether there is a device of a type that the program asks for. If not, the run stops, unless the user has named a
     * device: that choice then stands, with a warning.
     */
    public boolean has(DeviceType type, Position position) {
        if (!devicesOf(type).isEmpty()) {
            return true;
        }
        if (devices.isAutomatic() || messages.isStrict()) {
            throw Failure.machine(devices.absence(type) + "; or give --device to run on another")
                    .at(position);
        }
        messages.tell(Diagnostic.warning(
                position,
                "the program stays on " + current().info().kind().word() + ", because " + devices.absence(type)));
        return false;
    }

    public void select(DeviceType type, int number) {
        DataEnvironment next = device(type, number);
        typeChosen = next.info().kind() != devices.initial().info().kind();

        chosen = next;
        lastOfKind.put(next.info().kind(), next);
        devices.showLibraries(next);
    }

    /** What {@code init} starts becomes the current device. Programs do this as a matter of course, so it gives way to the user's choice of kind. */
    public void selectUnlessOverruled(DeviceType type, int number) {
        if (devices.isAutomatic()
                || device(type, number).info().kind() == current().info().kind()) {
            select(type, number);
        }
    }

    public int defaultAsync() {
        return defaultAsync;
    }

    public void setDefaultAsync(long async) {
        defaultAsync = async == ASYNC_DEFAULT ? 0 : queue(async);
    }

    /** The queue that an async argument means: {@link ActivityQueues#SYNCHRONOUS}, or a number that is not negative. */
    public int queue(long async) {
        if (async == ASYNC_NOVAL || async == ASYNC_DEFAULT) {
            return async == ASYNC_NOVAL ? defaultAsync : 0;
        }
        if (async < 0 && async != ActivityQueues.SYNCHRONOUS) {
            throw Failure.program(
                    Position.UNKNOWN,
                    async
                            + " is not an async queue; use a number that is not negative, acc_async_noval or acc_async_sync");
        }
        return (int) (async % Integer.MAX_VALUE);
    }

    /** The queue of a directive's {@code async} clause. */
    public int queue(Directive directive) {
        return queue(directive.value(Clause.ASYNC, ActivityQueues.SYNCHRONOUS, ASYNC_NOVAL));
    }

    private static int indexOf(DeviceInfo device, List<DeviceInfo> candidates) {
        for (int i = 0; i < candidates.size(); i++) {
            if (candidates.get(i).kind() == device.kind() && candidates.get(i).index() == device.index()) {
                return i;
            }
        }
        return -1;
    }
}
