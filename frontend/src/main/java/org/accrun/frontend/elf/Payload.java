package org.accrun.frontend.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;

/**
 * What accrun runs of a linked file. A program and its libraries from accrun are one program on Sulong, so that they have
 * one present table and regions can call each other's routines.
 *
 * @param modules the file's own code, and then that of the libraries that it was linked with
 * @param program the {@code program.bc} of them all, which has no bitcode if they have yet to be linked
 */
public record Payload(List<Unit> modules, Unit program) {
    public static final String SECTION = ".accrun.payload";

    /** That of a file which holds only a payload. */
    public static final String EXTENSION = ".payload";

    public static Payload read(ByteBuffer bytes, String file) {
        List<Unit> units = Unit.read(bytes, file);
        if (units.size() < 2) {
            throw Failure.program(new Position(file, 0, 0), "is not a program or library that `accrun cc` has linked");
        }
        return new Payload(units.subList(1, units.size()), units.getFirst());
    }

    public static Payload read(Path file) {
        try {
            return read(
                    ElfFile.isElf(file)
                            ? new ElfFile(file).section(SECTION)
                            : ByteBuffer.wrap(Files.readAllBytes(file)),
                    file.toString());
        } catch (IOException e) {
            throw Failure.machine("cannot read " + e.getMessage());
        }
    }

    /** The payload of the files that a process has loaded together. A library may have changed since the others were linked. */
    public static Payload ofLoaded(List<Payload> loaded) {
        List<Payload> outermostFirst = loaded.stream()
                .sorted(Comparator.comparingInt(payload -> -payload.modules.size()))
                .toList();
        List<Unit> present = outermostFirst.stream().map(Payload::own).toList();
        Payload outermost = outermostFirst.getFirst();
        boolean unchanged = outermost.modules.size() == present.size()
                && outermost.modules.stream()
                        .allMatch(old -> present.stream().anyMatch(now -> Arrays.equals(old.bitcode(), now.bitcode())));
        return unchanged ? outermost : new Payload(present, new Unit(new byte[0]));
    }

    public Unit own() {
        return modules.getFirst();
    }

    public boolean isLinked() {
        return program.bitcode().length > 0;
    }

    public byte[] bytes() {
        List<Unit> units = new ArrayList<>(modules);
        units.addFirst(program);
        return Unit.write(units);
    }
}
