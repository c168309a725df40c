package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The links of the manual. Anchors are made of headings as GitHub makes them. */
class ManualTest {
    private static final Path README = Path.of("../README.md");
    private static final Pattern FENCED = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern CODE = Pattern.compile("`[^`]*`");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!\\w+:)([^)#]*)#?([^)]*)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    private record Link(Path file, String anchor) {
        boolean resolves() throws IOException {
            return Files.exists(file) && (anchor.isEmpty() || anchors(file).contains(anchor));
        }
    }

    @Test
    void everyLinkLeadsToAFileAndItsHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            brokenLinks(page).forEach(link -> broken.add(page + ": " + link));
        }
        assertEquals(List.of(), broken);
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        List<Path> unlisted = new ArrayList<>(pages());
        unlisted.removeAll(links(README).stream().map(Link::file).toList());
        unlisted.remove(README);
        assertEquals(List.of(), unlisted);
    }

    @Test
    void aMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("page.md"), """
                # Copies on `cuda`, and 0.1
                [a](#copies-on-cuda-and-01) [b](page.md#comment) [c](gone.md) [d](https://example.org) `f[0](x)`
                ```
                # comment
                ```
                """);
        assertEquals(List.of(new Link(page, "comment"), new Link(folder.resolve("gone.md"), "")), brokenLinks(page));
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Path.of("../docs"))) {
            return Stream.concat(Stream.of(README, Path.of("../CHANGELOG.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static List<Link> brokenLinks(Path page) throws IOException {
        List<Link> broken = new ArrayList<>();
        for (Link link : links(page)) {
            if (!link.resolves()) {
                broken.add(link);
            }
        }
        return broken;
    }

    private static List<Link> links(Path page) throws IOException {
        return RELATIVE_LINK
                .matcher(CODE.matcher(prose(page)).replaceAll(""))
                .results()
                .map(link -> new Link(
                        link.group(1).isEmpty()
                                ? page
                                : page.resolveSibling(link.group(1)).normalize(),
                        link.group(2)))
                .toList();
    }

    private static Set<String> anchors(Path page) throws IOException {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\d _-]", "")
                        .replace(' ', '-'))
                .collect(Collectors.toSet());
    }

    private static String prose(Path page) throws IOException {
        return FENCED.matcher(Files.readString(page)).replaceAll("");
    }
}
