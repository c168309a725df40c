package org.accrun.runtime.selection;

import java.util.Map;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.device.DeviceKind;
import org.jspecify.annotations.Nullable;

/**
 * The device that the user asks for, on the command line or else in the environment.
 *
 * @param kind set where the name is one of accrun's kinds, which then admits no other
 * @param number -1 if none is given
 */
record DeviceRequest(DeviceType type, @Nullable DeviceKind kind, int number) {
    static DeviceRequest of(String option, Map<String, String> environment) {
        boolean fromOption = !option.isBlank() && !option.strip().equalsIgnoreCase("auto");
        String text = (fromOption ? option : environment.getOrDefault("ACC_DEVICE_TYPE", "")).strip();
        String source = fromOption ? "--device" : "ACC_DEVICE_TYPE";
        int colon = text.indexOf(':');
        String name = colon < 0 ? text : text.substring(0, colon);
        DeviceType type = name.isEmpty() ? DeviceType.DEFAULT : DeviceType.named(name);
        if (type == null || type == DeviceType.NONE || type == DeviceType.CURRENT) {
            throw Failure.program(
                    Position.UNKNOWN,
                    source + ": there is no device type '" + name
                            + "'; use auto, tornado, cuda, opencl, multicore or host");
        }
        DeviceKind kind = null;
        for (DeviceKind candidate : DeviceKind.values()) {
            kind = candidate.word().equalsIgnoreCase(name) ? candidate : kind;
        }
        return new DeviceRequest(
                type,
                kind,
                colon < 0 ? count(environment, "ACC_DEVICE_NUM", -1) : count(source, text.substring(colon + 1)));
    }

    static int count(Map<String, String> environment, String variable, int absent) {
        String text = environment.getOrDefault(variable, "");
        return text.isBlank() ? absent : count(variable, text);
    }

    static int count(String source, String text) {
        int number;
        try {
            number = Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            number = -1;
        }
        if (number < 0) {
            throw Failure.program(Position.UNKNOWN, source + ": '" + text + "' is not a number such as 0 or 1");
        }
        return number;
    }
}
