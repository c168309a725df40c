package org.accrun.launcher.linked;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.ir.Program;
import org.accrun.frontend.ProgramFile;
import org.accrun.frontend.driver.DeviceLink;
import org.accrun.frontend.elf.Payload;
import org.accrun.frontend.elf.Unit;
import org.jspecify.annotations.Nullable;

/**
 * The device code of the files of a process. A file and the libraries that it was linked with are a <em>group</em>, whose
 * regions were lifted together. Each group goes on with the numbers of regions and symbols where the last has left off.
 */
final class DeviceCode {
    /** The regions of a group. Its program is parsed when it is first needed. */
    private static final class Group {
        final ProgramFile file;
        final long[] keys;
        final int[] indexes;
        final int firstRegion;
        final int firstSymbol;
        final @Nullable Group previous;
        private @Nullable Program program;

        Group(ProgramFile file, List<String> regions, int firstSymbol, @Nullable Group previous) {
            this.file = file;
            this.previous = previous;
            this.firstRegion = previous == null ? 0 : previous.firstRegion + previous.keys.length;
            this.firstSymbol = firstSymbol;
            long[] inOrder = regions.stream().mapToLong(Long::parseLong).toArray();
            this.keys = LongStream.of(inOrder).sorted().toArray();
            this.indexes = new int[keys.length];
            for (int i = 0; i < keys.length; i++) {
                indexes[Arrays.binarySearch(keys, inOrder[i])] = firstRegion + i;
            }
        }

        /** The earlier symbols are there only to keep their places, under names that no code has. */
        synchronized Program program() {
            if (program == null) {
                Program own = file.program();
                program = previous == null
                        ? own
                        : new Program(
                                Stream.concat(previous.program().regions().stream(), own.regions().stream())
                                        .toList(),
                                own.functions(),
                                Stream.concat(
                                                IntStream.range(0, firstSymbol)
                                                        .mapToObj(i -> new Program.HostSymbol(" " + i, null)),
                                                own.symbols().stream())
                                        .toList());
            }
            return program;
        }
    }

    private record Member(long module, Group group) {}

    private final Consumer<Diagnostic> warnings;
    private final List<LoadedFile> files = new ArrayList<>();
    private final List<Long> symbols = new ArrayList<>();
    private volatile Member[] members = new Member[0];
    private volatile @Nullable Group newest;
    private boolean binds;

    DeviceCode(Consumer<Diagnostic> warnings) {
        this.warnings = warnings;
    }

    /** Takes in files that were loaded together. */
    void add(List<LoadedFile> loaded) {
        files.addAll(loaded);
        for (LoadedFile file : loaded.stream()
                .sorted(Comparator.comparingInt(
                        file -> -file.payload().members().size()))
                .toList()) {
            if (groupOf(file.address()) == null) {
                addGroup(file);
            }
        }
    }

    private void addGroup(LoadedFile outermost) {
        List<Payload.Member> linked = outermost.payload().members();
        List<LoadedFile> present = new ArrayList<>(List.of(outermost));
        linked.stream()
                .skip(1)
                .forEach(member -> files.stream()
                        .filter(file -> file.name().equals(member.name()))
                        .findFirst()
                        .ifPresent(present::add));
        boolean unchanged = present.stream()
                .map(file -> file.head().get(Unit.Fact.FINGERPRINT))
                .toList()
                .equals(linked.stream()
                        .map(member -> member.head().get(Unit.Fact.FINGERPRINT))
                        .toList());
        Unit head = unchanged
                ? outermost.head()
                : DeviceLink.again(
                        present.stream().map(file -> file.payload().own()).toList(), warnings);
        Group group = new Group(
                ProgramFile.of(Path.of(outermost.name()), head.code()),
                head.list(Unit.Fact.REGIONS),
                symbols.size(),
                newest);
        head.list(Unit.Fact.ADDRESSES).forEach(entries -> symbols.add(address(entries, present)));
        binds |= head.has(Unit.Fact.BINDS);
        newest = group;
        members = Stream.concat(Stream.of(members), present.stream().map(file -> new Member(file.address(), group)))
                .toArray(Member[]::new);
    }

    /** A file that only declares a symbol may have lost its address to the optimiser. */
    private static long address(String entries, List<LoadedFile> files) {
        for (String entry : entries.split(" ", -1)) {
            int colon = entry.indexOf(':');
            long address = files.get(Integer.parseInt(entry, 0, colon, 10))
                    .symbol(Integer.parseInt(entry, colon + 1, entry.length(), 10));
            if (address != 0) {
                return address;
            }
        }
        return 0;
    }

    private @Nullable Group groupOf(long module) {
        for (Member member : members) {
            if (member.module() == module) {
                return member.group();
            }
        }
        return null;
    }

    /** The number of the region that a file knows by a key. */
    int region(long module, long key) {
        Group group = Objects.requireNonNull(groupOf(module));
        return group.indexes[Arrays.binarySearch(group.keys, key)];
    }

    /** The program that holds a region. */
    Program program(int region) {
        Group group = Objects.requireNonNull(newest);
        while (group.firstRegion > region) {
            group = Objects.requireNonNull(group.previous);
        }
        return group.program();
    }

    /** That of the outermost file. */
    ProgramFile first() {
        return members[0].group().file;
    }

    long[] symbols() {
        return symbols.stream().mapToLong(Long::longValue).toArray();
    }

    boolean binds() {
        return binds;
    }
}
