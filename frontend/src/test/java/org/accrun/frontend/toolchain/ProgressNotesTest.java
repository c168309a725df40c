package org.accrun.frontend.toolchain;

import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class ProgressNotesTest {
    @Test
    void aLineTellsTheStepInHand() throws InterruptedException {
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        try (ProgressNotes notes = new ProgressNotes(lines::add, Duration.ofMillis(1)).start()) {
            notes.set("compiling b.c", 2, 3);
            assertLinesMatch(List.of("accrun: \\[\\d+ s] compiling b.c \\(2 of 3\\)"), List.of(lines.take()));
        }
    }
}
