package org.accrun.runtime.report;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;

/** The records of one run. Its JSON is a stored format: fields may be added, never renamed. */
public final class Report {
    private static final int FORMAT = 1;

    private final long began = System.nanoTime();
    private final Map<String, RegionRecord> regions = new LinkedHashMap<>();
    private final Map<String, Traffic> transfers = new LinkedHashMap<>();

    /** The instances of a template share one record. */
    public synchronized RegionRecord region(Position position, String construct) {
        RegionRecord fresh = new RegionRecord(position, construct);
        return Objects.requireNonNullElse(regions.putIfAbsent(position + " " + construct, fresh), fresh);
    }

    public synchronized Traffic traffic(Position position, String variable) {
        Traffic fresh = new Traffic(position, variable, new Tally(), new Tally(), new Tally());
        String key = position.file() + ":" + position.line() + " " + variable;
        return Objects.requireNonNullElse(transfers.putIfAbsent(key, fresh), fresh);
    }

    /** The variables that stayed on a device, where copying at once would have moved them. */
    public synchronized List<Traffic> saved() {
        return transfers.values().stream()
                .filter(traffic -> traffic.spared().bytes() > 0)
                .toList();
    }

    public synchronized String toJson(
            int rank, String deviceKind, String deviceName, Messages messages, Waiting waiting) {
        StringWriter text = new StringWriter();
        try (JsonWriter json = new JsonWriter(text)) {
            json.setIndent("  ");
            json.beginObject().name("format").value(FORMAT);
            json.name("rank").value(rank);
            json.name("device")
                    .beginObject()
                    .name("kind")
                    .value(deviceKind)
                    .name("name")
                    .value(deviceName)
                    .endObject();
            writeTimes(json, waiting);
            json.name("regions").beginArray();
            for (RegionRecord region : regions.values()) {
                region.write(json);
            }
            json.endArray().name("transfers").beginArray();
            for (Traffic traffic : transfers.values()) {
                write(json, traffic, "to_device", traffic.toDevice());
                write(json, traffic, "to_host", traffic.toHost());
            }
            json.endArray().name("saved_transfers").beginArray();
            for (Traffic traffic : saved()) {
                json.beginObject()
                        .name("file")
                        .value(traffic.position().file())
                        .name("line")
                        .value(traffic.position().line());
                json.name("variable")
                        .value(traffic.variable())
                        .name("bytes")
                        .value(traffic.spared().bytes())
                        .endObject();
            }
            json.endArray().name("diagnostics").beginArray();
            for (Diagnostic diagnostic : messages.all()) {
                write(json, diagnostic);
            }
            json.endArray().endObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + "\n";
    }

    /** The parts add up to the whole, since host code is what the others leave. */
    private void writeTimes(JsonWriter json, Waiting waiting) throws IOException {
        double whole = (System.nanoTime() - began) / 1e9;
        Map<String, Double> parts = new LinkedHashMap<>();
        parts.put("opening", waiting.opening().seconds());
        parts.put("compiling", waiting.compiling().seconds());
        parts.put(
                "launching",
                regions.values().stream()
                        .mapToDouble(region -> region.hostTime().seconds())
                        .sum());
        parts.put(
                "copying",
                transfers.values().stream()
                        .mapToDouble(traffic ->
                                traffic.toDevice().seconds() + traffic.toHost().seconds())
                        .sum());
        parts.put("kernels", waiting.kernels().seconds());
        parts.put("data", waiting.data().seconds());
        parts.put("host", Math.max(0, whole - parts.values().stream().reduce(0.0, Double::sum)));
        json.name("seconds").value(whole).name("parts").beginObject();
        for (Map.Entry<String, Double> part : parts.entrySet()) {
            json.name(part.getKey()).value(part.getValue());
        }
        json.endObject();
    }

    private static void write(JsonWriter json, Traffic traffic, String direction, Tally tally) throws IOException {
        if (tally.times() > 0) {
            json.beginObject()
                    .name("file")
                    .value(traffic.position().file())
                    .name("line")
                    .value(traffic.position().line());
            json.name("variable").value(traffic.variable()).name("direction").value(direction);
            json.name("count").value(tally.times()).name("bytes").value(tally.bytes());
            json.name("seconds").value(tally.seconds()).endObject();
        }
    }

    private static void write(JsonWriter json, Diagnostic diagnostic) throws IOException {
        Position position = diagnostic.position();
        json.beginObject().name("severity").value(diagnostic.severity().word());
        json.name("file")
                .value(position.file())
                .name("line")
                .value(position.line())
                .name("column")
                .value(position.column());
        json.name("variable")
                .value(diagnostic.variable())
                .name("message")
                .value(diagnostic.message())
                .endObject();
    }
}
