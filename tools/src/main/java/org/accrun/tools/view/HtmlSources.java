package org.accrun.tools.view;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.Listing;
import org.accrun.tools.source.Remark;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;

/** The sources on a page. Of a long file they show only what lies around a line that is linked to or remarked on. */
final class HtmlSources {
    private static final int MOST_LINES = 300;
    private static final int BEFORE = 3;
    private static final int AFTER = 8;

    /** A file's number stands for it in links, since its name may have any characters. */
    private record Shown(int number, BitSet lines) {}

    private final Sources sources;
    private final Map<String, Shown> files = new LinkedHashMap<>();

    HtmlSources(Sources sources) {
        this.sources = sources;
    }

    /** The text as a link to that line, or alone if there is no such line. */
    Markup link(Position place, String text) {
        return place.line() == 0
                ? new Markup().add("{}", text).inline()
                : new Markup()
                        .add("<a href=#f{}-{}>{}</a>", show(place).number(), place.line(), text)
                        .inline();
    }

    private Shown show(Position place) {
        Shown shown = files.computeIfAbsent(place.file(), _ -> new Shown(files.size(), new BitSet()));
        int length = sources.file(place.file()).lines().size();
        int last = Math.max(place.line(), length <= MOST_LINES ? length : Math.min(length, place.line() + AFTER));
        shown.lines().set(length <= MOST_LINES ? 1 : Math.max(1, place.line() - BEFORE), last + 1);
        return shown;
    }

    /** A fold for each file, in the order of the links. It is written last, when all of those are known. */
    Markup folds(List<Remark> remarks) {
        remarks.forEach(remark -> show(remark.position()));
        Markup markup = new Markup();
        files.forEach((name, shown) -> markup.add(
                "<details class=file><summary>{}</summary><div class=source>{}</div></details>",
                name,
                listing(sources.file(name), shown, Listing.byLine(name, remarks))));
        return markup;
    }

    private static Markup listing(SourceFile file, Shown shown, Map<Integer, List<Remark>> remarks) {
        Markup markup = new Markup();
        BitSet lines = shown.lines();
        for (int line = lines.nextSetBit(1); line > 0; line = lines.nextSetBit(line + 1)) {
            if (line > 1 && !lines.get(line - 1)) {
                markup.add("<hr>");
            }
            markup.add(
                    "<div id=f{}-{} class={}><b>{}</b>{}</div>",
                    shown.number(),
                    line,
                    file.directiveAt(line).isPresent() ? "pragma" : "line",
                    line,
                    file.line(line));
            for (Remark remark : remarks.getOrDefault(line, List.of())) {
                markup.add(
                        "<p class={}><em>{}</em> {}</p>",
                        remark.kind().name().toLowerCase(Locale.ROOT),
                        remark.kind().label(),
                        Markup.prose(remark.text()));
            }
        }
        return markup;
    }
}
