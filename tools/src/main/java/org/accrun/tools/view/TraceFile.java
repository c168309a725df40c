package org.accrun.tools.view;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.Span;

/** The timeline in Chrome's trace event format, which Perfetto opens. */
public final class TraceFile {
    private TraceFile() {}

    public static String of(Profile profile) {
        StringWriter text = new StringWriter();
        try (JsonWriter json = new JsonWriter(text)) {
            json.beginObject()
                    .name("displayTimeUnit")
                    .value("ms")
                    .name("traceEvents")
                    .beginArray();
            List<Span> spans = profile.timeline().spans();
            List<String> tracks = TimelinePicture.tracks(spans);
            name(json, "process_name", 0, "accrun");
            for (int i = 0; i < tracks.size(); i++) {
                name(json, "thread_name", i + 1, tracks.get(i));
            }
            // A viewer drops a slice that overlaps its neighbour, as rounding in the device's clock can make it.
            Map<String, Long> ends = new HashMap<>();
            for (Span span : spans) {
                long start = Math.round(span.start() * 1e9);
                start = span.track().startsWith("host") ? start : Math.max(start, ends.getOrDefault(span.track(), 0L));
                long duration = Math.round(span.seconds() * 1e9);
                ends.put(span.track(), start + duration);
                json.beginObject()
                        .name("ph")
                        .value("X")
                        .name("pid")
                        .value(1)
                        .name("tid")
                        .value(tracks.indexOf(span.track()) + 1);
                json.name("name")
                        .value(TimelinePicture.label(span))
                        .name("cat")
                        .value(span.kind().name().toLowerCase(Locale.ROOT));
                json.name("ts").value(BigDecimal.valueOf(start, 3)).name("dur").value(BigDecimal.valueOf(duration, 3));
                json.name("args")
                        .beginObject()
                        .name("file")
                        .value(span.position().file())
                        .name("line")
                        .value(span.position().line());
                if (span.bytes() > 0) {
                    json.name("bytes").value(span.bytes());
                }
                json.endObject().endObject();
            }
            json.endArray().endObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + "\n";
    }

    private static void name(JsonWriter json, String what, int track, String name) throws IOException {
        json.beginObject()
                .name("ph")
                .value("M")
                .name("pid")
                .value(1)
                .name("tid")
                .value(track)
                .name("name")
                .value(what);
        json.name("args").beginObject().name("name").value(name).endObject().endObject();
    }
}
