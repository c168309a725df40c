package org.accrun.launcher;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.tools.explore.Console;
import org.accrun.tools.explore.Session;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** Reads the commands of {@code accrun explore}: from a terminal, with history and completion, or else from a pipe. */
final class Prompt implements Console, AutoCloseable {
    private static final String PROMPT = "accrun> ";

    private final @Nullable Terminal terminal;

    private Prompt(@Nullable Terminal terminal) {
        this.terminal = terminal;
    }

    static Prompt open() throws IOException {
        boolean interactive = System.console() instanceof java.io.Console console && console.isTerminal();
        return new Prompt(
                interactive
                        ? TerminalBuilder.builder().system(true).provider("ffm").build()
                        : null);
    }

    /** Returns the exit status, which tells a script whether all of its commands worked. */
    int serve(Session session) throws IOException {
        if (terminal != null) {
            converse(session, terminal);
            return 0;
        }
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        boolean well = true;
        for (String line; !session.isOver() && (line = lines.readLine()) != null; ) {
            print(PROMPT + line);
            well &= execute(line, session);
        }
        return well ? 0 : 1;
    }

    private void converse(Session session, Terminal screen) {
        LineReader reader = LineReaderBuilder.builder()
                .terminal(screen)
                .variable(LineReader.HISTORY_FILE, CacheDirectory.path().resolve("explore-history"))
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .completer((_, line, candidates) -> session.completions(
                                line.words().subList(0, line.wordIndex()))
                        .forEach(word ->
                                candidates.add(new Candidate(word, word, null, null, null, null, !word.endsWith("=")))))
                .build();
        screen.handle(Terminal.Signal.INT, _ -> session.interrupt());
        print("Type `help` for the commands, or `run` to start.");
        while (!session.isOver()) {
            try {
                execute(reader.readLine(PROMPT), session);
            } catch (UserInterruptException _) {
                // Ctrl-C at the prompt only drops the line.
            } catch (EndOfFileException _) {
                return;
            }
        }
    }

    private static boolean execute(String line, Session session) {
        try {
            session.execute(line);
            return true;
        } catch (Failure failure) {
            System.err.println(failure.getMessage());
            return false;
        }
    }

    @Override
    public void print(String text) {
        progress("");
        System.out.println(text.stripTrailing());
    }

    @Override
    public void progress(String text) {
        if (terminal != null) {
            System.out.print("\r\033[K" + (text.isEmpty() ? "" : text.strip() + "..."));
            System.out.flush();
        }
    }

    @Override
    public void close() throws IOException {
        if (terminal != null) {
            terminal.close();
        }
    }
}
