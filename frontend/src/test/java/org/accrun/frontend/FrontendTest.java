package org.accrun.frontend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Stmt;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.CacheSweep;
import org.accrun.frontend.toolchain.Toolchain;
import org.accrun.frontend.toolchain.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FrontendTest {
    @TempDir
    Path directory;

    private Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text, StandardCharsets.ISO_8859_1);
    }

    private String failure(Path... inputs) {
        return assertThrows(Failure.class, () -> Compiled.file(inputs))
                .getMessage()
                .replace(directory + "/", "");
    }

    @Test
    void aSecondRunUsesTheCacheUntilAHeaderChanges() throws IOException {
        write("a header.h", "#warning mind this\n#define N 1\n");
        List<Path> source = List.of(write("main.c", "#include \"a header.h\"\nint main(void) { return N; }\n"));
        List<Diagnostic> warnings = new ArrayList<>();
        Frontend frontend = new Frontend(CompileOptions.NONE, warnings::add, Compiled.CACHE);
        Path first = frontend.compileCached(source);
        Files.setLastModifiedTime(first, FileTime.fromMillis(0));

        assertEquals(first, frontend.compileCached(source));
        assertEquals(FileTime.fromMillis(0), Files.getLastModifiedTime(first));
        assertEquals(List.of(warnings.getFirst(), warnings.getFirst()), warnings);

        Files.write(first, new byte[3]);
        assertFalse(ProgramFile.read(frontend.compileCached(source)).isPlain());

        write("a header.h", "#warning mind this\n#define N 2\n");
        assertNotEquals(first, frontend.compileCached(source));
    }

    @Test
    void aNewHeaderThatHidesAnOldOneIsAChange() throws IOException {
        Files.createDirectories(directory.resolve("defaults/config"));
        Files.createDirectories(directory.resolve("local/config"));
        write("defaults/config/size.h", "#define N 1\n");
        List<Path> source = List.of(write("main.c", "#include \"config/size.h\"\nint main(void) { return N; }\n"));
        List<String> flags = List.of("-I", directory + "/local", "-I" + directory + "/defaults");
        Frontend frontend =
                new Frontend(new CompileOptions(flags, List.of(), List.of(), false), _ -> {}, Compiled.CACHE);
        Path first = frontend.compileCached(source);

        write("local/unrelated.h", "");
        assertEquals(first, frontend.compileCached(source));
        write("local/config/size.h", "#define N 2\n");
        assertNotEquals(first, frontend.compileCached(source));
    }

    @Test
    void theCacheLosesWhatIsOldOrBeyondItsSize() throws IOException {
        List<Path> files = List.of(
                aged("programs/today.bc", 0),
                aged("kernels/recent", 3),
                aged("programs/beyond.bc", 4),
                aged("work/running/0.i", 0),
                aged("work/killed/0.i", 3),
                aged("engine/not-ours", 90));
        Path unused = aged("support/old/host.ll", 31);

        CacheSweep.run(directory, Long.MAX_VALUE);
        assertFalse(Files.exists(unused));
        assertTrue(Files.exists(files.get(2)));
        CacheSweep.run(directory, 250);
        assertEquals(
                List.of(true, true, false, true, false, true),
                files.stream().map(Files::exists).toList());
        assertFalse(Files.exists(directory.resolve("work/killed")) || Files.exists(directory.resolve("support/old")));

        CacheSweep.runIfDue(directory);
        Path late = aged("kernels/late", 31);
        CacheSweep.runIfDue(directory);
        assertTrue(Files.exists(late));
        aged("swept", 2);
        CacheSweep.runIfDue(directory);
        assertFalse(Files.exists(late));
    }

    @Test
    void whatIsDamagedInTheCacheIsMadeAgain() throws IOException {
        Path cache = directory.resolve("cache");
        List<Path> source = List.of(write("main.c", """
                #warning mind this
                int main(void) {
                #pragma acc serial
                    ;
                }
                """));
        List<Diagnostic> warnings = new ArrayList<>();
        Frontend frontend = new Frontend(CompileOptions.NONE, warnings::add, cache);
        frontend.compileCached(source);

        // Byte 20 of a program is in its signature.
        for (String damaged : List.of(".*\\.bc", ".*\\.warnings", ".*\\.(files|ll|h|c)")) {
            try (Stream<Path> files = Files.walk(cache)) {
                for (Path file :
                        files.filter(file -> file.toString().matches(damaged)).toList()) {
                    byte[] bytes = Files.readAllBytes(file);
                    Arrays.fill(bytes, 20, damaged.contains("|") ? bytes.length / 2 : 21, (byte) 0);
                    Files.write(file, bytes);
                }
            }
            assertTrue(ProgramFile.read(frontend.compileCached(source)).hasRegions(), damaged);
        }
        assertEquals(Collections.nCopies(4, warnings.getFirst()), warnings);
    }

    @Test
    void anOutputGoesThroughALinkAndIntoAPipe() throws Exception {
        Path file = write("file", "old");
        Path link = Files.createSymbolicLink(directory.resolve("link"), file);
        AtomicFile.probe(link);
        assertEquals("old", Files.readString(file));
        AtomicFile.write(link, new byte[] {'x'});
        assertEquals("x", Files.readString(file));
        assertEquals(2, directory.toFile().list().length);

        Process reader = new ProcessBuilder("sh", "-c", "mkfifo pipe && echo && exec timeout 60 cat pipe")
                .directory(directory.toFile())
                .start();
        assertEquals('\n', reader.getInputStream().read());
        AtomicFile.write(directory.resolve("pipe"), new byte[] {'y'});
        assertEquals('y', reader.getInputStream().read());
        assertFalse(Files.isRegularFile(directory.resolve("pipe")));
    }

    @Test
    void anEncodingThatChangesTheMeaningIsNamed() throws IOException {
        Files.writeString(directory.resolve("wide.h"), "int x;", StandardCharsets.UTF_16);
        assertEquals(
                "wide.cxx:1:10: error: UTF-16 (BE) byte order mark detected in 'wide.h', which clang cannot read; save it as UTF-8",
                failure(write("wide.cxx", "#include \"wide.h\"\r\n")));

        List<Diagnostic> warnings = new ArrayList<>();
        new Frontend(CompileOptions.NONE, warnings::add, Compiled.CACHE)
                .compileCached(List.of(write("japanese.c", "/* /* */\r\n// \u0095\\\r\nint lost;\r\n")));
        assertEquals(
                List.of(2),
                warnings.stream().map(warning -> warning.position().line()).toList());
        assertTrue(warnings.getFirst().message().contains("Shift JIS"));
    }

    private Path aged(String name, int days) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        Path file = write(name, "x".repeat(100));
        FileTime then = FileTime.from(Instant.now().minus(Duration.ofDays(days)));
        Files.getFileAttributeView(file, BasicFileAttributeView.class).setTimes(then, then, null);
        return file;
    }

    @Test
    void aFileFromAWindowsEditorKeepsItsNameAndLines() throws IOException {
        Path source = write(
                "my solver.C",
                "\u00ef\u00bb\u00bf// caf\u00e9\r\nvoid f(int &x) {\r\n#pragma acc \\\r\n serial\r\n    x = 1;\r\n}\r\n");
        ProgramFile file = ProgramFile.read(Compiled.file(source));

        Position position = Compiled.statements(
                        file.program().regions().getFirst().body(), Stmt.Store.class)
                .getFirst()
                .access()
                .position();
        assertEquals(new Position(source.toString(), 5, 7), position);
        assertEquals(Optional.of("    x = 1;"), file.sourceLine(source.toString(), 5));
        assertTrue(file.needsCxxLibrary());
    }

    @Test
    void faultsNameTheirLine() throws IOException {
        assertEquals(
                "a.c:2:12: error: use of undeclared identifier 'y'",
                failure(write("a.c", "int f(void) {\n    return y;\n}\n")));
        assertEquals(
                "b.c:2:25: error: undefined reference to 'absent'; add the file that defines it, or its library with -l",
                failure(write("b.c", "int absent(void);\nint main(void) { return absent(); }\n")));
        assertEquals(
                "c.c:2:21: error: 'longjmp' is not supported; return a status, or throw a C++ exception",
                failure(write("c.c", "#include <setjmp.h>\nvoid f(jmp_buf b) { longjmp(b, 1); }\n")));
        assertEquals(
                "accrun: error: 'x' is defined in more than one file; define it in one and declare it in the others",
                failure(write("d.c", "int x = 1;"), write("e.c", "int x = 2;")));
        assertEquals("f.c: error: no such file", failure(directory.resolve("f.c")));
    }

    @Test
    void anAbsentClangOrLibraryComesWithItsRemedy() throws IOException {
        Failure noClang = assertThrows(Failure.class, () -> Toolchain.find(Map.of("PATH", directory.toString())));
        assertEquals(Failure.Kind.MACHINE, noClang.kind());
        assertTrue(noClang.getMessage().contains("ACCRUN_CLANG"));

        Frontend frontend = new Frontend(
                new CompileOptions(List.of(), List.of("m", "absent"), List.of(directory), false),
                _ -> {},
                Compiled.CACHE);
        List<Path> source = List.of(write("main.c", "int main(void) {}"));
        assertTrue(assertThrows(Failure.class, () -> frontend.compileCached(source))
                .getMessage()
                .contains("libabsent.so"));

        Path library = write("libabsent.so", "");
        assertEquals(
                List.of(library.toRealPath().toString()),
                ProgramFile.read(frontend.compileCached(source)).libraries());
    }

    @Test
    void llvmReadsTheProgramAndFindsTheHostCodeLowered() throws IOException {
        Path program = Compiled.file(write("host.c", """
                #include <math.h>
                #include <stdlib.h>
                static double huge[400][1 << 20];
                double *f(double x, int i) {
                #pragma acc serial
                    huge[399][i] = x;
                    return malloc(trunc(huge[1][2]));
                }
                """));
        String text;
        try (Workspace workspace = new Workspace(Compiled.CACHE, Toolchain.find(System.getenv()), _ -> {})) {
            text = Workspace.read(workspace.make("ll", "llvm-dis", List.of(), program));
        }

        for (String wanted : List.of(
                "@huge = internal global ptr null",
                "i64 3355443200",
                "@__accrun_launch(",
                "@__accrun_register(",
                "@__accrun_allocated(")) {
            assertTrue(text.contains(wanted), wanted);
        }
        for (String unwanted : List.of("@__kmpc", "@__accrun_region", "@llvm.trunc")) {
            assertFalse(text.contains(unwanted), unwanted);
        }
    }
}
