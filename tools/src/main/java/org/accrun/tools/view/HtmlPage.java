package org.accrun.tools.view;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.accrun.tools.advice.Advice;
import org.accrun.tools.advice.Ranking;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Table;

/** A profile as one page, which loads nothing. It opens on where the time went, and has the rest in folds. */
public final class HtmlPage {
    private final Markup page = new Markup();
    private final Profile profile;
    private final HtmlSources sources;

    private HtmlPage(Profile profile) {
        this.profile = profile;
        this.sources = new HtmlSources(profile.sources());
    }

    public static String of(Profile profile, String program) {
        return new HtmlPage(profile).write(program);
    }

    private String write(String program) {
        page.add(
                "<!DOCTYPE html><html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\"><title>{}: profile</title>",
                program);
        page.add("<style>{}</style>", resource("page.css"));
        page.add("<h1>{} <small>{}{}</small></h1>", program, Figures.time(profile.total()), ProfileTables.on(profile));
        Ranking advice = Ranking.of(profile);
        page.add(
                "<div class=pair><section><h2>Where the time went</h2>{}</section><section><h2>What would save time</h2>",
                HtmlTable.of(ProfileTables.parts(profile), sources));
        if (advice.worthwhile().isEmpty()) {
            page.add("<p>Nothing was found that would save 1% of the run.</p>");
        } else {
            page.add("<div class=rows>{}</div>", notes(advice.worthwhile()));
        }
        if (!advice.slight().isEmpty()) {
            page.add(
                    "<details class=slight><summary>Under 1% of the run ({})</summary>{}</details>",
                    advice.slight().size(), notes(advice.slight()));
        }
        page.add("</section></div>");
        List<Table> tables = ProfileTables.byLine(profile);
        for (Table table : tables) {
            fold(
                    table.headings().getFirst() + " (" + table.rows().size() + ")",
                    table.equals(tables.getFirst()),
                    HtmlTable.of(table, sources));
        }
        fold("Timeline", true, TimelinePicture.of(profile));
        fold("Roofline", false, RooflinePicture.of(profile));
        ProfileTables.footnotes(profile).forEach(note -> page.add("<p class=small>{}</p>", note));
        page.add("<h2>Sources</h2>{}", sources.folds(ProfileRemarks.of(profile, advice.worthwhile())));
        return page.add("<script>{}</script></html>", resource("page.js")).toString();
    }

    private void fold(String heading, boolean open, Markup content) {
        page.add("<details{}><summary>{}</summary>{}</details>", open ? " open" : "", heading, content);
    }

    private Markup notes(List<Advice> all) {
        Markup notes = new Markup();
        for (Advice advice : all) {
            notes.add(
                    "<div class=advice>{}: {}; {}{}</div>",
                    sources.link(advice.position(), Figures.place(advice.position())),
                    Markup.prose(advice.problem()),
                    Markup.prose(advice.remedy()),
                    advice.paste().isEmpty()
                            ? "."
                            : new Markup().add(":<pre>{}</pre>", advice.paste()).inline());
        }
        return notes;
    }

    private static Markup resource(String name) {
        try (InputStream in = Objects.requireNonNull(HtmlPage.class.getResourceAsStream(name))) {
            return new Markup().verbatim(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
