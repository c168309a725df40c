package org.accrun.frontend.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;

/**
 * What a linked file holds for the runtime. Its device code is lifted from the file and the libraries from accrun that it
 * was linked with, so that regions can call each other's routines.
 *
 * @param members the file itself, and then those libraries
 */
public record Payload(List<Member> members) {
    public static final String SECTION = ".accrun.payload";

    /** The name of a linked file that is no library. */
    public static final String PROGRAM = "(program)";

    /**
     * One linked file.
     *
     * @param head what is known of it; the code of the first member's is a {@code program.bc} without host code
     * @param units those of its objects, if a later link may need them
     */
    public record Member(Unit head, List<Unit> units) {
        public String name() {
            return head.get(Unit.Fact.NAME);
        }
    }

    public static Payload read(ByteBuffer bytes, String file) {
        List<Member> members = new ArrayList<>();
        for (Unit unit : Unit.read(bytes, file)) {
            if (unit.has(Unit.Fact.NAME)) {
                members.add(new Member(unit, new ArrayList<>()));
            } else {
                members.getLast().units().add(unit);
            }
        }
        if (members.isEmpty()) {
            throw Failure.program(new Position(file, 0, 0), "is not a program or library that `accrun cc` has linked");
        }
        return new Payload(members);
    }

    public static Payload read(Path file) {
        try {
            return read(new ElfFile(file).section(SECTION), file.toString());
        } catch (IOException e) {
            throw Failure.machine("cannot read " + e.getMessage());
        }
    }

    public Member own() {
        return members.getFirst();
    }

    public byte[] bytes() {
        return Unit.write(members.stream()
                .flatMap(member -> Stream.concat(Stream.of(member.head()), member.units().stream()))
                .toList());
    }
}
