package org.accrun.tools.view;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.tools.advice.Advice;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Listing;
import org.accrun.tools.source.Remark;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Statement;
import org.accrun.tools.source.Table;

/** A profile as one page, which loads nothing and runs no script. */
public final class HtmlPage {
    private static final int MOST_LINES = 300;
    private static final int CONTEXT = 4;
    private static final Pattern PLACE = Pattern.compile("(\\S.*:\\d+)( [a-z ]+)?");

    private HtmlPage() {}

    public static String of(Profile profile, String program) {
        Markup page = new Markup()
                .add(
                        "<!DOCTYPE html><html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\"><title>{}: profile</title>",
                        program);
        page.add(
                "<style>" + style() + "</style><h1>{} <small>{}{}</small></h1>",
                program,
                Figures.time(profile.total()),
                ProfileTables.on(profile));
        List<Table> tables = ProfileTables.all(profile);
        page.add(
                "<div class=pair><div><h2>Time</h2>{}</div><div><h2>Roofline</h2>{}</div></div>",
                table(tables.getFirst()),
                RooflinePicture.of(profile));
        for (Advice advice : Advice.of(profile)) {
            page.add(
                    "<div class=advice><a href=\"#{}\">{}</a>: {}; {}{}</div>",
                    Figures.place(advice.position()),
                    Figures.place(advice.position()),
                    Markup.prose(advice.problem()),
                    Markup.prose(advice.remedy()),
                    advice.paste().isEmpty() ? "." : new Markup().add(":<pre>{}</pre>", advice.paste()));
        }
        page.add("<h2>Timeline</h2>{}", TimelinePicture.of(profile));
        tables.stream().skip(1).forEach(table -> page.add("{}", table(table)));
        ProfileTables.footnotes(profile).forEach(note -> page.add("<p class=small>{}</p>", note));
        List<Remark> remarks = ProfileRemarks.of(profile);
        List<String> files = remarks.stream()
                .map(remark -> remark.position().file())
                .distinct()
                .toList();
        for (String file : files) {
            page.add(
                    "<details{}><summary>{}</summary>{}</details>",
                    files.size() == 1 ? " open" : "",
                    file,
                    source(profile.sources().file(file), Listing.byLine(file, remarks)));
        }
        return page.add("</html>").toString();
    }

    private static Markup table(Table table) {
        Markup markup = new Markup().add("<table><tr>");
        for (int i = 0; i < table.headings().size(); i++) {
            markup.add(
                    "<th class={}>{}</th>",
                    i < table.textColumns() ? "words" : "number",
                    table.headings().get(i));
        }
        for (List<String> row : table.rows()) {
            markup.add("<tr>");
            for (int i = 0; i < table.headings().size(); i++) {
                markup.add(
                        "<td class={}>{}</td>",
                        i < table.textColumns() ? "words" : "number",
                        i >= row.size() ? "" : i == 0 ? linked(row.get(i)) : row.get(i));
            }
        }
        return markup.add("</table>");
    }

    /** A row that begins with a file and a line leads there. */
    private static Object linked(String cell) {
        Matcher place = PLACE.matcher(cell);
        return place.matches()
                ? new Markup()
                        .add("<a href=\"#{}\">{}</a>", place.group(1), cell)
                        .inline()
                : cell;
    }

    /** Of a long file, only the lines around those that are remarked on or hold a directive. */
    private static Markup source(SourceFile file, Map<Integer, List<Remark>> remarks) {
        BitSet shown = new BitSet();
        shown.set(1, file.lines().size() + 1, file.lines().size() <= MOST_LINES);
        Stream.concat(
                        remarks.keySet().stream(),
                        file.statements().stream()
                                .filter(statement -> !statement.isLoop())
                                .map(Statement::line))
                .forEach(line -> shown.set(
                        Math.max(1, line - CONTEXT),
                        Math.max(1, Math.min(file.lines().size(), line + CONTEXT) + 1)));
        Markup markup = new Markup().add("<div class=source>");
        for (int line = shown.nextSetBit(1); line > 0; line = shown.nextSetBit(line + 1)) {
            if (line > 1 && !shown.get(line - 1)) {
                markup.add("<hr>");
            }
            markup.add(
                    "<div id=\"{}:{}\" class={}><b>{}</b>{}</div>",
                    file.name(),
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
        return markup.add("</div>");
    }

    private static String style() {
        try (InputStream in = Objects.requireNonNull(HtmlPage.class.getResourceAsStream("page.css"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
