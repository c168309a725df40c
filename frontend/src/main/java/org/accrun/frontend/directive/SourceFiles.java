package org.accrun.frontend.directive;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives the tokens of a pragma their places in the user's file. The preprocessor joins continued lines and squeezes
 * blanks, so its columns are not the user's.
 */
public final class SourceFiles {
    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

    private final Map<String, List<String>> linesByFile = new HashMap<>();

    /**
     * The tokens of {@code pragma} from the word {@code pragma} on. The n-th use of a word takes the place of the n-th use
     * in the source. Any other token follows the one before it, as it does in the preprocessed line.
     */
    List<Token> tokens(Token pragma) {
        Map<String, Deque<Token>> written = new HashMap<>();
        for (Token token : Lexer.ofSource(logicalLine(pragma), pragma.file(), pragma.line())) {
            if (token.isWord()) {
                written.computeIfAbsent(token.text(), _ -> new ArrayDeque<>()).add(token);
            }
        }
        List<Token> placed = new ArrayList<>();
        int line = pragma.line();
        int shift = 0;
        for (Token token : Lexer.inside(pragma)) {
            Deque<Token> uses = written.get(token.text());
            if (uses != null && !uses.isEmpty()) {
                Token use = uses.remove();
                line = use.line();
                shift = use.column() - token.column();
            }
            placed.add(
                    new Token(token.kind(), token.text(), token.offset(), token.file(), line, token.column() + shift));
        }
        return placed;
    }

    private String logicalLine(Token pragma) {
        List<String> lines = linesByFile.computeIfAbsent(pragma.file(), SourceFiles::read);
        StringBuilder text = new StringBuilder();
        for (int index = pragma.line() - 1; index >= 0 && index < lines.size(); index++) {
            text.append(lines.get(index)).append('\n');
            if (!lines.get(index).stripTrailing().endsWith("\\")) {
                break;
            }
        }
        return text.toString();
    }

    /** A {@code #line} directive may name a file that is not here. Its pragmas keep the preprocessor's columns. */
    private static List<String> read(String file) {
        try {
            Path path = Path.of(file);
            return Files.isRegularFile(path)
                    ? Files.readString(path, StandardCharsets.ISO_8859_1)
                            .replace(BYTE_ORDER_MARK, "")
                            .lines()
                            .toList()
                    : List.of();
        } catch (IOException | InvalidPathException unreadable) {
            return List.of();
        }
    }
}
