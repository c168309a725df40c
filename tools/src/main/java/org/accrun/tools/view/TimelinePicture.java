package org.accrun.tools.view;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.Span;
import org.accrun.tools.profile.Timeline;
import org.accrun.tools.source.Figures;

/** The host and each queue over time, as SVG. */
final class TimelinePicture {
    private static final double LEFT = 130;
    private static final double WIDTH = 960;
    private static final double ROW = 26;

    /** The close view has this many pieces of the device's work. */
    private static final int CLOSE_SPANS = 18;

    private TimelinePicture() {}

    static Markup of(Profile profile) {
        List<Span> spans = profile.timeline().spans();
        Markup markup = new Markup()
                .add(
                        "<p class=legend><i class=kernel></i>kernel <i class=to_device></i>copy to the device <i class=to_host></i>copy to the host "
                                + "<i class=compile></i>compiling or opening <i class=directive></i>in a directive <i class=host_region></i>region on the host</p>");

        markup.add("{}", between(spans, 0, profile.timeline().end()));
        if (profile.timeline().isCut()) {
            markup.add("<p>Only the first {} spans are shown.</p>", Timeline.MOST_SPANS);
        }
        List<Span> queued = spans.stream()
                .filter(span -> !span.track().startsWith("host"))
                .sorted(Comparator.comparingDouble(Span::start))
                .toList();
        if (queued.size() > 2 * CLOSE_SPANS) {
            Span last = queued.get(queued.size() / 2 + CLOSE_SPANS - 1);
            markup.add(
                    "<p>Closer, in the middle of the device's work:</p>{}",
                    between(spans, queued.get(queued.size() / 2).start(), last.start() + last.seconds()));
        }
        return markup;
    }

    static List<String> tracks(List<Span> spans) {
        return Stream.concat(
                        Stream.of("host"),
                        spans.stream()
                                .map(Span::track)
                                .distinct()
                                .sorted(Comparator.comparing(track -> !track.startsWith("host"))))
                .distinct()
                .toList();
    }

    static String label(Span span) {
        return span.name() + (span.position().line() > 0 ? " " + Figures.place(span.position()) : "");
    }

    private static Markup between(List<Span> spans, double from, double to) {
        List<String> tracks = tracks(spans);
        double scale = WIDTH / Math.max(to - from, 1e-9);
        double bottom = ROW * tracks.size();
        Markup svg = new Markup()
                .add("<svg viewBox=\"0 0 {} {}\" role=img aria-label=timeline>", LEFT + WIDTH + 30, bottom + 22);
        for (int row = 0; row < tracks.size(); row++) {
            svg.add(
                    "<text x=0 y={}>{}</text><rect class=lane x={} y={} width={} height={} />",
                    ROW * row + 16,
                    tracks.get(row),
                    LEFT,
                    ROW * row,
                    WIDTH,
                    ROW - 4);
        }
        // Of the spans that share a pixel, one of each kind is drawn; those that hold others come first.
        Set<String> drawn = new HashSet<>();
        for (Span span : spans.stream()
                .sorted(Comparator.comparing(s -> s.kind() == Span.Kind.COMPILE))
                .toList()) {
            double left = Math.max(0, (span.start() - from) * scale);
            double right = Math.min(WIDTH, (span.start() + span.seconds() - from) * scale);
            if (right > left && (right - left >= 1 || drawn.add(span.track() + span.kind() + (int) left))) {
                double top = ROW * tracks.indexOf(span.track());
                svg.add(
                        "<rect class={} x={} y={} width={} height={}><title>{}: {}</title></rect>",
                        span.kind().name().toLowerCase(Locale.ROOT),
                        LEFT + left,
                        top,
                        Math.max(0.4, right - left - (right - left > 4 ? 1 : 0)),
                        ROW - 4,
                        label(span),
                        Figures.time(span.seconds()));
                String words = span.kind() == Span.Kind.KERNEL
                        ? "line " + span.position().line()
                        : span.name().replaceFirst(" to the .*", "");
                if (right - left > 7 * words.length() + 8 && span.kind() != Span.Kind.DIRECTIVE) {
                    svg.add("<text class=inside x={} y={}>{}</text>", LEFT + left + 4, top + 15, words);
                }
            }
        }
        for (int tick = 0; tick <= 4; tick++) {
            svg.add(
                    "<text class=tick x={} y={}>{}</text>",
                    LEFT + WIDTH * tick / 4,
                    bottom + 14,
                    tick == 0 && from == 0
                            ? "0"
                            : tick == 0
                                    ? "at " + Figures.time(from)
                                    : (from > 0 ? "+" : "") + Figures.time((to - from) * tick / 4));
        }
        return svg.add("</svg>");
    }
}
