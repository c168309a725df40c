package org.accrun.frontend;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.verify.Verifier;

/** Compiles programs for tests, with a cache of their own under target/. */
final class Compiled {
    static final Path CACHE = Path.of("target", "test-cache");

    private Compiled() {}

    static Path resource(String name) {
        try {
            return Path.of(Compiled.class.getResource(name).toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    static Path file(Path... inputs) {
        return new Frontend(CompileOptions.NONE, _ -> {}, CACHE).compileCached(List.of(inputs));
    }

    /** The verified device code of a program. */
    static Program program(Path... inputs) {
        Program program = ProgramFile.read(file(inputs)).program();
        Verifier.verify(program);
        return program;
    }

    static <T extends Stmt> List<T> statements(List<Stmt> body, Class<T> kind) {
        List<T> found = new ArrayList<>();
        Trees.visit(
                body,
                statement -> Stream.of(statement)
                        .filter(kind::isInstance)
                        .map(kind::cast)
                        .forEach(found::add));
        return found;
    }
}
