package org.accrun.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.tools.check.CheckedPart;
import org.accrun.tools.run.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options of a run, as a linked program gets them. */
class RunCommandTest {
    private static Settings settings(String... words) {
        RunCommand command = new RunCommand(List.of(), false);
        command.takeOptions(List.of(words));
        return command.settings("multicore", false);
    }

    @Test
    void aLimitOnTheCheckTurnsItOn() {
        assertFalse(settings().checks());
        assertEquals(new CheckedPart(Long.MAX_VALUE, ""), settings("--check").checked());
        assertEquals(
                new CheckedPart(3, ""),
                settings("--check", "--check-launches", "3").checked());
        assertEquals(
                new CheckedPart(Long.MAX_VALUE, "a.c:4,b.c"),
                settings("--check-only=a.c:4,b.c").checked());
    }

    @Test
    void aPageNeedsAProfileAndAReportOnlyTimes() {
        assertTrue(settings("--html", "run.html").profiles());
        Settings report = settings("--report", "run.json");
        assertTrue(report.timesKernels());
        assertFalse(report.profiles());
    }

    @Test
    void theLastDeviceOutweighsTheOneThatItWasBuiltFor() {
        assertEquals(
                "opencl:1",
                settings("--device=host", "--device=opencl:1").runtime().device());
    }

    @ParameterizedTest
    @CsvSource({
        "--check-launches=0, takes a number from 1 up",
        "--hot-work=-1, takes a number that is not negative",
        "--tune=sometimes, --tune",
        "--profil, --profil",
        "input.txt, 'input.txt'' is no option'",
        "-DN=1, cannot change a program that is linked"
    })
    void aMistakeIsNamed(String word, String message) {
        String told = assertThrows(Failure.class, () -> settings(word)).getMessage();
        assertTrue(told.contains(message), told);
    }
}
