package org.accrun.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class CompilerFlagsTest {
    /** A command with nothing else. */
    @CommandLine.Command
    static final class Bare {
        @CommandLine.Mixin
        CompilerFlags flags = new CompilerFlags();

        @CommandLine.Parameters
        List<String> files = new ArrayList<>();
    }

    private static Bare parse(String... words) {
        Bare command = new Bare();
        new CommandLine(command)
                .setOverwrittenOptionsAllowed(true)
                .parseArgs(CompilerFlags.wrap(List.of(words)).toArray(String[]::new));
        return command;
    }

    @Test
    void definitionsKeepTheirOrderAndTheirSpaces() {
        Bare command = parse("-DX=a b", "a.c", "-UX", "-D", "X=2", "-lm");
        assertEquals(List.of("-DX=a b", "-UX", "-DX=2", "-lm"), command.flags.words());
        assertEquals(List.of("a.c"), command.files);
    }

    @Test
    void theValueOfACompilersFlagIsNoFile() {
        Bare command = parse("-include", "config.h", "a.c");
        assertEquals(List.of("a.c"), command.files);
        assertTrue(String.join(" ", command.flags.words()).contains("config.h"));
        assertTrue(command.flags.needCompiler());
    }

    @Test
    void aFlagMayChooseTheDevice() {
        CompilerFlags flags = parse("-acc=multicore").flags;
        assertEquals("multicore", flags.sorted().target());
        assertFalse(flags.needCompiler());
    }
}
