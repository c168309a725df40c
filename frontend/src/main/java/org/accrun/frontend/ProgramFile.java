package org.accrun.frontend;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.frontend.exports.ExportedFunction;
import org.accrun.frontend.files.InputFiles;
import org.jspecify.annotations.Nullable;

/** A {@code program.bc}, or bitcode from plain clang. Reading one needs neither clang nor LLVM. */
public final class ProgramFile {
    private final Path path;
    private final ProgramFormat.Contents contents;
    private final boolean plain;
    private final Map<String, List<String>> sourceLines = new ConcurrentHashMap<>();
    private @Nullable Program program;

    private ProgramFile(Path path, ProgramFormat.Contents contents, boolean plain) {
        this.path = path;
        this.contents = contents;
        this.plain = plain;
    }

    /** Reads and checks a file; throws a {@link Failure} if it is missing, damaged or of a newer format. */
    public static ProgramFile read(Path path) {
        return of(path, InputFiles.read(path));
    }

    /** The same for bytes that lie inside {@code path}. */
    public static ProgramFile of(Path path, byte[] bytes) {
        return ProgramFormat.isProgram(bytes)
                ? new ProgramFile(path, ProgramFormat.read(path, bytes), false)
                : new ProgramFile(path, PlainBitcode.read(path, bytes), true);
    }

    /** The same program, as that of another file. */
    public ProgramFile named(Path other) {
        return new ProgramFile(other, contents, plain);
    }

    public Path path() {
        return path;
    }

    /** Whether the name of a symbol stands in its bitcode. */
    public boolean mentions(String symbol) {
        return new String(InputFiles.read(path), StandardCharsets.ISO_8859_1).contains(symbol);
    }

    /** Whether plain clang made it, and so discarded its directives. */
    public boolean isPlain() {
        return plain;
    }

    /** The target that it was compiled for; empty for plain bitcode. */
    public String triple() {
        return contents.triple();
    }

    /** Whether it needs libc++. */
    public boolean needsCxxLibrary() {
        return contents.cxx();
    }

    /** Whether it has a directive that keeps data on the device from region to region, and so is sure to need one. */
    public boolean keepsData() {
        return contents.keepsData();
    }

    /** Whether it was compiled for managed memory. */
    public boolean isManaged() {
        return contents.managed();
    }

    /** The paths of the shared libraries to load before it. */
    public List<String> libraries() {
        return contents.libraries();
    }

    /** The shared library that holds what it needs of Fortran's, or no bytes. */
    public byte[] fortranLibrary() {
        return Base64.getDecoder().decode(contents.fortran());
    }

    /** The functions that it offers to callers. Plain bitcode has no record of them. */
    public List<ExportedFunction> functions() {
        return ExportedFunction.parse(contents.functions());
    }

    /** The text of each file that holds device code, by the name that positions give it. */
    public Map<String, String> sources() {
        return contents.sources();
    }

    public boolean hasRegions() {
        return !contents.kernelIr().isBlank();
    }

    /** The device code, which is parsed on first use. */
    public synchronized Program program() {
        if (program == null) {
            program = plain ? Program.EMPTY : IrParser.parseProgram(contents.kernelIr());
        }
        return program;
    }

    /** A line, counted from 1, of a source file that holds device code. */
    public Optional<String> sourceLine(String file, int line) {
        List<String> lines = sourceLines.computeIfAbsent(
                file, _ -> contents.sources().getOrDefault(file, "").lines().toList());
        return line >= 1 && line <= lines.size() ? Optional.of(lines.get(line - 1)) : Optional.empty();
    }
}
