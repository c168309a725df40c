package org.accrun;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.graalvm.polyglot.Value;

/**
 * What ran where and what was copied, since a program was loaded. These are classes and not records, so that they can
 * gain properties.
 */
public final class Profile {
    private final String deviceKind;
    private final String deviceName;
    private final List<Region> regions;
    private final List<Transfer> transfers;

    Profile(Value report) {
        deviceKind = report.getMember("device").getMember("kind").asString();
        deviceName = report.getMember("device").getMember("name").asString();
        regions = list(report.getMember("regions"), Region::new);
        transfers = list(report.getMember("transfers"), Transfer::new);
    }

    /** {@return the kind of the device, such as {@code cuda} or {@code multicore}} */
    public String deviceKind() {
        return deviceKind;
    }

    /** {@return the device's name for itself} */
    public String deviceName() {
        return deviceName;
    }

    /** {@return the compute constructs that have run, in the order in which they first did} */
    public List<Region> regions() {
        return regions;
    }

    /** {@return the copies between host and device; none where they share their memory} */
    public List<Transfer> transfers() {
        return transfers;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(deviceKind + ": " + deviceName);
        regions.forEach(region -> text.append('\n').append(region));
        transfers.forEach(transfer -> text.append('\n').append(transfer));
        return text.toString();
    }

    private static <T> List<T> list(Value array, Function<Value, T> reader) {
        return LongStream.range(0, array.getArraySize())
                .mapToObj(array::getArrayElement)
                .map(reader)
                .toList();
    }

    /** What a profile says of one line of the source. */
    public abstract static sealed class Entry {
        private final String file;
        private final int line;

        private Entry(Value entry) {
            file = entry.getMember("file").asString();
            line = entry.getMember("line").asInt();
        }

        /** {@return the file's name as it was given, or empty for a routine such as {@code acc_copyin}} */
        public String file() {
            return file;
        }

        /** {@return the line, counted from 1, or 0 where the file is empty} */
        public int line() {
            return line;
        }

        @Override
        public String toString() {
            return file + ":" + line + ": ";
        }
    }

    /** A compute construct. */
    public static final class Region extends Entry {
        private final String construct;
        private final Map<String, Long> launches;
        private final double seconds;
        private final List<Loop> loops;

        private Region(Value region) {
            super(region);
            construct = region.getMember("construct").asString();
            Value counts = region.getMember("launches");
            launches = counts.getMemberKeys().stream()
                    .collect(Collectors.toUnmodifiableMap(
                            kind -> kind, kind -> counts.getMember(kind).asLong()));
            seconds = region.getMember("seconds").asDouble();
            loops = list(region.getMember("loops"), Loop::new);
        }

        /** {@return the directive, such as {@code parallel} or {@code kernels}} */
        public String construct() {
            return construct;
        }

        /** {@return how often it ran, by the kind of device that really ran it} */
        public Map<String, Long> launches() {
            return launches;
        }

        /** {@return the time of its kernels if the option {@code openacc.Timing} is on, and else NaN} */
        public double seconds() {
            return seconds;
        }

        /** {@return its loops, in the order of the source} */
        public List<Loop> loops() {
            return loops;
        }

        @Override
        public String toString() {
            return super.toString() + construct + ", launches " + launches
                    + (Double.isNaN(seconds) ? "" : ", " + (float) seconds + " s");
        }
    }

    /** A loop in a region. */
    public static final class Loop extends Entry {
        private final boolean parallel;
        private final String reason;

        private Loop(Value loop) {
            super(loop);
            parallel = loop.getMember("parallel").asBoolean();
            reason = loop.getMember("reason").asString();
        }

        /** {@return whether some launch spread its iterations over threads} */
        public boolean parallel() {
            return parallel;
        }

        /** {@return why, in words that may change} */
        public String reason() {
            return reason;
        }

        @Override
        public String toString() {
            return super.toString() + (parallel ? "parallel: " : "sequential: ") + reason;
        }
    }

    /** The copies of one variable by one line, in one direction. */
    public static final class Transfer extends Entry {
        private final String variable;
        private final boolean toDevice;
        private final long count;
        private final long bytes;
        private final double seconds;

        private Transfer(Value transfer) {
            super(transfer);
            variable = transfer.getMember("variable").asString();
            toDevice = transfer.getMember("direction").asString().equals("to_device");
            count = transfer.getMember("count").asLong();
            bytes = transfer.getMember("bytes").asLong();
            seconds = transfer.getMember("seconds").asDouble();
        }

        /** {@return the variable as the clause names it, or the routine's name} */
        public String variable() {
            return variable;
        }

        /** {@return true for copies to the device, and false for those to the host} */
        public boolean toDevice() {
            return toDevice;
        }

        /** {@return how many copies were made} */
        public long count() {
            return count;
        }

        /** {@return the size of all of them together} */
        public long bytes() {
            return bytes;
        }

        /** {@return the time that the host spent on them if the option {@code openacc.Timing} is on, and else NaN} */
        public double seconds() {
            return seconds;
        }

        @Override
        public String toString() {
            return super.toString() + variable + " to the " + (toDevice ? "device" : "host") + ", copies " + count
                    + ", " + bytes + " bytes";
        }
    }
}
