package org.accrun.runtime.report;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.accrun.compiler.LoopVerdict;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.device.DeviceKind;

/** What is known of the launches of one compute construct. */
public final class RegionRecord {
    private final Position position;
    private final String construct;
    private final Tally time = new Tally();
    private final Tally hostTime = new Tally();
    private long plans;
    private long variants;
    private final Map<DeviceKind, long[]> launches = new EnumMap<>(DeviceKind.class);
    private final Map<Position, LoopVerdict> loops = new TreeMap<>(new SourceOrder());
    private final Map<String, Tally> routes = new LinkedHashMap<>();

    RegionRecord(Position position, String construct) {
        this.position = position;
        this.construct = construct;
    }

    public Tally time() {
        return time;
    }

    /** The host's time in launching it, without its waits and copies. */
    public Tally hostTime() {
        return hostTime;
    }

    public synchronized void launched(DeviceKind kind) {
        launches.computeIfAbsent(kind, _ -> new long[1])[0]++;
    }

    /** Counts an analysis of one of its nests. */
    public synchronized void planned() {
        plans++;
    }

    /** Counts a new form of one of its nests. */
    public synchronized void specialised() {
        variants++;
    }

    /** A loop counts as parallel once some launch has spread it over threads. */
    public synchronized void verdict(LoopVerdict verdict) {
        LoopVerdict earlier = loops.get(verdict.position());
        if (earlier == null || (verdict.parallel() && !earlier.parallel())) {
            loops.put(verdict.position(), verdict);
        }
    }

    public synchronized void compiled(String route, double seconds) {
        Tally tally = routes.computeIfAbsent(route, _ -> new Tally());
        tally.count(0);
        tally.addTime((long) (seconds * 1e9));
    }

    synchronized void write(JsonWriter json) throws IOException {
        json.beginObject().name("file").value(position.file()).name("line").value(position.line());
        json.name("construct").value(construct).name("launches").beginObject();
        for (Map.Entry<DeviceKind, long[]> kind : launches.entrySet()) {
            json.name(kind.getKey().word()).value(kind.getValue()[0]);
        }
        json.endObject().name("seconds").value(time.seconds());
        json.name("host_seconds").value(hostTime.seconds());
        json.name("plans").value(plans).name("variants").value(variants);
        json.name("loops").beginArray();
        for (LoopVerdict loop : loops.values()) {
            json.beginObject()
                    .name("file")
                    .value(loop.position().file())
                    .name("line")
                    .value(loop.position().line());
            json.name("parallel")
                    .value(loop.parallel())
                    .name("reason")
                    .value(loop.reason())
                    .endObject();
        }
        json.endArray().name("kernels").beginArray();
        for (Map.Entry<String, Tally> route : routes.entrySet()) {
            json.beginObject()
                    .name("route")
                    .value(route.getKey())
                    .name("count")
                    .value(route.getValue().times());
            json.name("compile_seconds").value(route.getValue().seconds()).endObject();
        }
        json.endArray().endObject();
    }

    /** Leaves out how a place was reached, so that a loop inlined twice is one loop. */
    private static final class SourceOrder implements Comparator<Position> {
        @Override
        public int compare(Position a, Position b) {
            if (a.line() != b.line()) {
                return Integer.compare(a.line(), b.line());
            }
            return a.column() != b.column()
                    ? Integer.compare(a.column(), b.column())
                    : a.file().compareTo(b.file());
        }
    }
}
