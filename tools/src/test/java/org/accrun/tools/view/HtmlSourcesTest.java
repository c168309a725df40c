package org.accrun.tools.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.Sources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlSourcesTest {
    @Test
    void aLongFileShowsOnlyWhatIsLinkedTo(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("50% #1.c"), "a < b;\n".repeat(1000));
        HtmlSources sources = new HtmlSources(new Sources(List.of(file)));
        assertEquals(
                "<a href=#f0-500>&lt;here&gt;</a>",
                sources.link(new Position(file.toString(), 500, 1), "<here>").toString());
        String folds = sources.folds(List.of()).toString();
        assertTrue(folds.contains("<div id=f0-500 class=line><b>500</b>a &lt; b;</div>"), folds);
        assertEquals(12, folds.split("<div id=", -1).length - 1);
    }

    @Test
    void aLinkHasATargetThoughTheFileIsGone() {
        HtmlSources sources = new HtmlSources(new Sources(List.of()));
        assertEquals(
                "<a href=#f0-9>x</a>",
                sources.link(new Position("gone.c", 9, 1), "x").toString());
        assertEquals("(API)", sources.link(Position.UNKNOWN, "(API)").toString());
        assertTrue(sources.folds(List.of()).toString().contains("id=f0-9 "));
    }
}
