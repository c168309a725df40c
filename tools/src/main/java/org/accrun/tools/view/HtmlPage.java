package org.accrun.tools.view;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.accrun.tools.advice.Advice;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Listing;
import org.accrun.tools.source.Remark;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Table;

/** A profile as one page, which loads nothing and runs no script. */
public final class HtmlPage {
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
        List<Table> tables = ProfileTables.all(profile);
        page.add(
                "<div class=pair><div><h2>Time</h2>{}</div><div><h2>Roofline</h2>{}</div></div>",
                table(tables.getFirst()),
                RooflinePicture.of(profile));
        tables.stream().skip(1).forEach(table -> page.add("{}", table(table)));
        ProfileTables.footnotes(profile).forEach(note -> page.add("<p class=small>{}</p>", note));
        List<Remark> remarks = ProfileRemarks.of(profile);
        remarks.forEach(remark -> profile.sources().file(remark.position().file()));
        profile.sources()
                .known()
                .forEach(file ->
                        page.add("<h2>{}</h2>{}", file.name(), source(file, Listing.byLine(file.name(), remarks))));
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
                        i < row.size() ? row.get(i) : "");
            }
        }
        return markup.add("</table>");
    }

    private static Markup source(SourceFile file, Map<Integer, List<Remark>> remarks) {
        Markup markup = new Markup().add("<div class=source>");
        for (int line = 1; line <= file.lines().size(); line++) {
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
