package org.accrun.frontend.toolchain;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * Tells someone at a terminal what a long piece of work has come to. It prints whole lines, ever more seldom, so they mix with the
 * program's own output and with other processes of a build.
 */
public final class ProgressNotes implements AutoCloseable {
    /** {@code lib/jvm} sets it if standard error is a terminal. */
    private static final String TERMINAL = "accrun.terminal";

    private static final Duration PAUSE = Duration.ofSeconds(4);

    private final Consumer<String> terminal;
    private final Duration pause;
    private final Thread clock =
            Thread.ofPlatform().daemon().name("accrun-progress").unstarted(this::tell);
    private volatile String state = "";

    ProgressNotes(Consumer<String> terminal, Duration pause) {
        this.terminal = terminal;
        this.pause = pause;
    }

    /** Without a terminal they print nothing. */
    public static ProgressNotes open() {
        ProgressNotes notes = new ProgressNotes(System.err::println, PAUSE);
        return Boolean.getBoolean(TERMINAL) ? notes.start() : notes;
    }

    ProgressNotes start() {
        clock.start();
        return this;
    }

    /** Such as "compiling a.c". An empty text is not shown. */
    public void set(String now) {
        state = now;
    }

    /** A step that is one of many. */
    public void set(String now, int number, int of) {
        set(now + (of > 1 ? " (" + number + " of " + of + ")" : ""));
    }

    private void tell() {
        long start = System.nanoTime();
        try {
            for (Duration passed = Duration.ZERO; ; ) {
                Thread.sleep(pause.plus(passed.dividedBy(8)));
                passed = Duration.ofNanos(System.nanoTime() - start);
                print(state, passed);
            }
        } catch (InterruptedException closed) {
            // The work is done.
        }
    }

    private synchronized void print(String now, Duration passed) {
        if (!now.isEmpty() && !clock.isInterrupted()) {
            terminal.accept("accrun: [" + passed.toSeconds() + " s] " + now);
        }
    }

    /** No line comes after this. */
    @Override
    public synchronized void close() {
        clock.interrupt();
    }
}
