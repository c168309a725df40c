package org.accrun;

import static org.accrun.JavaMemoryTest.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.accrun.frontend.CompileOptions;
import org.accrun.frontend.Frontend;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Source;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The forms in which a program may come. */
class SourcesTest {
    @Test
    void aStringThatDoesNotCompileLeavesTheContextFree() {
        try (Context context = OpenAcc.newBuilder().build()) {
            Source wrong = Source.newBuilder("openacc", "\uFEFFint f(void) {\r\n  return x;\r\n}", "a \"b\".c")
                    .buildLiteral();
            PolyglotException error = assertThrows(PolyglotException.class, () -> context.eval(wrong));
            assertTrue(error.isSyntaxError());
            assertEquals("a \"b\".c:2:10: error: use of undeclared identifier 'x'", error.getMessage());
            assertEquals(
                    7,
                    context.eval("openacc", "int main(void) { return 7; }")
                            .execute()
                            .asInt());
        }
        try (Context context = Context.create("openacc")) {
            assertFails("allowNativeAccess(true)", () -> context.eval("openacc", "int x;"));
        }
    }

    @Test
    void aFileAndItsBitcode(@TempDir Path folder) throws IOException, InterruptedException {
        Path file = folder.resolve("my file.c");
        Files.writeString(file, "/* é */ int twice(int x) { return 2 * x; }", StandardCharsets.ISO_8859_1);
        Path bitcode = new Frontend(CompileOptions.NONE, _ -> {}).compileCached(List.of(file));
        String plain = folder.resolve("plain.bc").toString();
        new ProcessBuilder("clang-19", "--target=x86_64-pc-linux-gnu", "-c", "-emit-llvm", "-o", plain, file.toString())
                .start()
                .waitFor();
        Path jar = folder.resolve("app.jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new ZipEntry("twice.bc"));
            Files.copy(bitcode, out);
        }
        for (Source.Builder source : List.of(
                Source.newBuilder("openacc", file.toFile()),
                Source.newBuilder("openacc", bitcode.toFile()),
                Source.newBuilder("openacc", new File(plain)),
                Source.newBuilder(
                        "openacc",
                        URI.create("jar:" + jar.toUri() + "!/twice.bc").toURL()))) {
            try (Context context = OpenAcc.newBuilder().build()) {
                assertEquals(
                        6, context.eval(source.build()).invokeMember("twice", 3).asInt());
            }
        }
    }

    interface Shapes {
        int size(int x);

        double size(double[] x);

        int plain(int x);
    }

    @Test
    void cxxHasOverloadsNamespacesAndExceptions() {
        Source source = Source.newBuilder("openacc", """
                #include <stdexcept>
                namespace shapes {
                int size(int x) { if (x < 0) throw std::range_error("negative"); return x; }
                double size(const double &x) { return x; }
                extern "C" int plain(int x) { if (x) throw x; return 0; }
                }
                """, "shapes.cpp").buildLiteral();
        try (Context context = OpenAcc.newBuilder().build()) {
            Value program = context.eval(source);
            assertEquals(List.of("plain", "shapes::size"), List.copyOf(program.getMemberKeys()));
            assertEquals(
                    2.5,
                    program.invokeMember("shapes::size", new double[] {2.5}).asDouble());
            Shapes shapes = OpenAcc.bind(program, Shapes.class);
            assertFails("shapes.cpp:3:30: error: nothing catches std::range_error: negative", () -> shapes.size(-1));
            assertFails("shapes.cpp:5:38: error: nothing catches an exception", () -> shapes.plain(1));
            assertEquals(3, shapes.size(3));
        }
    }
}
