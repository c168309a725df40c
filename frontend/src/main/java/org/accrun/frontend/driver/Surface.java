package org.accrun.frontend.driver;

import java.io.IOException;
import java.lang.foreign.Linker;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.frontend.Libraries;
import org.accrun.frontend.elf.BuiltIns;
import org.accrun.frontend.elf.ElfFile;
import org.accrun.frontend.elf.Trait;
import org.accrun.frontend.elf.Unit;

/** Where the checked code of a linked file meets the rest of its process, as the first link has shown it. */
final class Surface {
    /** A program that has its own allocator means it for everyone. */
    private static final Pattern ALLOCATOR =
            Pattern.compile("(m|c|re|v|pv|aligned_)alloc|free|(posix_)?memalign|reallocarray|malloc_usable_size|__.*");

    private static final Pattern STARTS_LATE =
            Pattern.compile("v?fork|daemon|forkpty|(un)?setenv|(put|clear)env|P?MPI_Init.*|mpi_init.*");
    private static final List<String> OF_DIRECTIVES =
            List.of("__accrun_begin", "__accrun_directive", "__accrun_use_device");

    private final LinkMap map;
    private final List<Unit> units;
    private final boolean library;
    private final Set<String> exports;
    private final List<String> hidden;

    Surface(LinkMap map, ElfFile file, List<Unit> units, boolean library) throws IOException {
        this.map = map;
        this.units = units;
        this.library = library;
        this.exports = file.exports();
        this.hidden = Stream.concat(all(Unit.Fact.FUNCTIONS), all(Unit.Fact.VARIABLES))
                .filter(name -> !library
                        && exports.contains(name)
                        && !ALLOCATOR.matcher(name).matches()
                        && Linker.nativeLinker().defaultLookup().find(name).isPresent())
                .toList();
        hidden.forEach(exports::remove);
    }

    private Stream<String> all(Unit.Fact fact) {
        return units.stream().flatMap(unit -> unit.list(fact).stream()).distinct();
    }

    /** A program's own names that libc has too, such as a variable {@code time}. The JVM would take them for libc's. */
    List<String> hidden() {
        return hidden;
    }

    boolean defines(String function) {
        return all(Unit.Fact.FUNCTIONS).anyMatch(function::equals) || map.isDefinedNatively(function);
    }

    List<String> exports() {
        return exports.stream().sorted().toList();
    }

    /** The variables that code without checks can name. */
    List<String> sharedVariables() {
        return all(Unit.Fact.VARIABLES).filter(name -> crosses(name)).toList();
    }

    /** The weak functions of which another compiler's object has the definition that counts. */
    List<String> replaced() {
        return all(Unit.Fact.FUNCTIONS)
                .filter(name -> map.isDefinedNatively(name) && !name.startsWith("_Z"))
                .toList();
    }

    private boolean crosses(String symbol) {
        return exports.contains(symbol) || map.isUsedNatively(symbol);
    }

    Set<Trait> traits(Path start, List<String> needed) {
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (!library) {
            traits.add(Trait.PROGRAM);
        }
        if (Stream.concat(OF_DIRECTIVES.stream(), BuiltIns.openAccRoutines().stream())
                .anyMatch(symbol -> map.isUsedBeside(symbol, start))) {
            traits.add(Trait.DIRECTIVES);
        }
        Set<String> variables = all(Unit.Fact.VARIABLES).collect(Collectors.toSet());
        if (library
                || all(Unit.Fact.FUNCTIONS).noneMatch("main"::equals)
                || all(Unit.Fact.FUNCTIONS).anyMatch(name -> !name.equals("main") && crosses(name))
                || all(Unit.Fact.POINTERS).anyMatch(name -> !variables.contains(name) || crosses(name))) {
            traits.add(Trait.LEAKS);
        }
        if (map.symbols().stream().anyMatch(STARTS_LATE.asMatchPredicate())) {
            traits.add(Trait.STARTS_LATE);
        }
        if (needed.stream().anyMatch(Libraries::isNvidias)) {
            traits.add(Trait.STARTS_EARLY);
        }
        return traits;
    }
}
