package org.accrun.frontend.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.Libraries;
import org.accrun.frontend.Probes;
import org.accrun.frontend.ProgramFile;
import org.accrun.frontend.ProgramLinker;
import org.accrun.frontend.elf.Descriptor;
import org.accrun.frontend.elf.ElfFile;
import org.accrun.frontend.elf.Payload;
import org.accrun.frontend.elf.Trait;
import org.accrun.frontend.elf.Unit;
import org.accrun.frontend.files.Fingerprint;
import org.accrun.frontend.fortran.FortranRuntime;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Workspace;

/**
 * Makes a program or a shared library. The system's linker runs twice. The first run collects the units of the objects that it
 * chooses, and the second adds the device code that has been lifted from those.
 */
final class Link {
    private static final String DROP_UNITS =
            "SECTIONS { /DISCARD/ : { *(" + Unit.SECTION + ") } } INSERT AFTER .text;\n";
    private static final String OF_SYSTEM =
            "(lib(c|m|mvec|dl|rt|pthread|gcc_s|atomic|stdc\\+\\+|c\\+\\+(abi)?|unwind|g?omp|resolv)|ld-linux.*)\\.so\\.\\d+";

    private final Workspace workspace;
    private final Support support;
    private final Request request;
    private final Path output;
    private final NativeLinker linker;
    private final List<Payload.Member> members = new ArrayList<>();

    /** The libraries of other compilers that the file needs. */
    private final List<Path> libraries = new ArrayList<>();

    private List<String> nativeObjects = List.of();

    Link(Workspace workspace, Support support, Request request, List<String> arguments, Path output) {
        this.workspace = workspace;
        this.support = support;
        this.request = request;
        this.output = output;
        this.linker = new NativeLinker(workspace, request, arguments);
    }

    /** Gives the finished file, which is still in the workspace. */
    Path run(String home, Consumer<ProgramFile> explain) throws IOException {
        Path start = support.object("start");
        Path trial = workspace.newFile("out");
        LinkMap map = linker.trial(start, trial);
        ElfFile file = new ElfFile(trial);
        List<Unit> all = Unit.read(file.section(Unit.SECTION), output.toString());
        List<Unit> units =
                all.stream().filter(unit -> !unit.has(Unit.Fact.PORTABLE)).toList();
        Surface surface = new Surface(map, file, units, request.shared);
        Set<Trait> traits = surface.traits(start, file.needed());
        nativeObjects = map.nativeObjects();

        members.add(new Payload.Member(head(file, units, surface, map), all));
        findLibraries(file, map);
        Unit head = new DeviceLink(workspace, support).link(members);
        Path payload = Files.write(workspace.newFile("payload"), payload(head).bytes());
        boolean sanitized = !request.shared
                && request.code.instruments().stream().anyMatch(flag -> flag.matches("-fsanitize=.*address.*"))
                && !surface.defines("__lsan_default_suppressions")
                && !surface.defines("__asan_default_options");
        Descriptor descriptor =
                new Descriptor(traits, home, payload, surface.sharedVariables(), surface.hidden(), sanitized);

        List<String> last = new ArrayList<>(List.of(
                start.toString(),
                workspace
                        .make("o", "clang", List.of("-c", "-fPIC", "-w"), workspace.write("ll", descriptor.text()))
                        .toString(),
                "-T",
                workspace.write("ld", DROP_UNITS).toString()));
        if (request.shared) {
            // The runtime keeps the addresses of a library's variables.
            last.add("-Wl,-z,nodelete");
        } else if (traits.contains(Trait.DIRECTIVES) || head.has(Unit.Fact.REGIONS)) {
            last.add(support.object("program").toString());
        }
        if (map.symbols().stream().anyMatch(FortranRuntime::defines)) {
            last.addAll(new FortranRuntime(workspace, support).linkerArguments());
        }
        Path linked = linker.link(map, openMp(map, units), last);
        if (head.has(Unit.Fact.REGIONS) && (request.offloading.explain || any(units, Unit.Fact.EXPLAIN))) {
            explain.accept(ProgramFile.of(output, head.code()));
        }
        return linked;
    }

    /** The {@code program.bc} that {@code --bitcode} asks for, after {@link #run}. */
    Optional<Path> bitcode() throws IOException {
        List<Unit> units =
                members.stream().flatMap(member -> member.units().stream()).toList();
        List<Unit> portable =
                units.stream().filter(unit -> unit.has(Unit.Fact.PORTABLE)).toList();
        if (request.shared
                || (portable.isEmpty() && !request.bitcode)
                || (!request.bitcode && 2 * portable.size() < units.size())) {
            return Optional.empty();
        }
        if (2 * portable.size() < units.size() || !nativeObjects.isEmpty()) {
            String cause = nativeObjects.isEmpty()
                    ? "an object or a library was compiled without --bitcode"
                    : nativeObjects.getFirst() + " is from another compiler";
            if (output.toString().endsWith(".bc")) {
                throw Failure.program(new Position(output.toString(), 0, 0), "cannot be written, because " + cause);
            }
            workspace
                    .warnings()
                    .accept(Diagnostic.warning(new Position(output + ".bc", 0, 0), "is not written, because " + cause));
            return Optional.empty();
        }
        List<Path> objects = new ArrayList<>();
        for (Unit unit : portable) {
            objects.add(Files.write(workspace.newFile("bc"), unit.code()));
        }
        byte[] program = new ProgramLinker(workspace, support, Probes.NONE, Unit.sourcesOf(units))
                .link(
                        objects,
                        any(portable, Unit.Fact.CXX),
                        libraries.stream().map(Path::toString).toList(),
                        false,
                        members.getFirst().head().has(Unit.Fact.MANAGED));
        return Optional.of(Files.write(workspace.newFile("bc"), program));
    }

    private static boolean any(List<Unit> units, Unit.Fact fact) {
        return units.stream().anyMatch(unit -> unit.has(fact));
    }

    private Unit head(ElfFile file, List<Unit> units, Surface surface, LinkMap map) throws IOException {
        Fingerprint fingerprint = new Fingerprint();
        units.forEach(unit -> fingerprint.add(unit.get(Unit.Fact.FINGERPRINT)));
        boolean managed = request.offloading.managed || any(units, Unit.Fact.MANAGED);
        if (managed) {
            Libraries.warnOfManagedMemory(file.needed(), workspace.warnings());
        }
        return new Unit(new byte[0])
                .with(
                        Unit.Fact.NAME,
                        request.shared ? file.soname(String.valueOf(output.getFileName())) : Payload.PROGRAM)
                .with(Unit.Fact.FINGERPRINT, fingerprint.name())
                .with(
                        Unit.Fact.FAST_MATH,
                        !units.isEmpty() && units.stream().allMatch(unit -> unit.has(Unit.Fact.FAST_MATH)))
                .with(Unit.Fact.REPORTS_ACCESSES, units.stream().allMatch(unit -> unit.has(Unit.Fact.REPORTS_ACCESSES)))
                .with(Unit.Fact.CALLS_BACK, map.isUsedBeside("acc_prof_register", support.object("start")))
                .with(Unit.Fact.MANAGED, managed)
                .with(Unit.Fact.TARGET, target(units))
                .with(Unit.Fact.EXPORTS, request.shared ? surface.exports() : List.of())
                .with(Unit.Fact.REPLACED, surface.replaced())
                .with(
                        Unit.Fact.LIBRARIES,
                        Stream.concat(
                                        file.needed().stream().filter(library -> !library.matches(OF_SYSTEM)),
                                        nativeObjects.stream().limit(1))
                                .toList());
    }

    /** The link's own flag wins. */
    private String target(List<Unit> units) {
        List<String> named = units.stream()
                .map(unit -> unit.get(Unit.Fact.TARGET))
                .filter(target -> !target.isEmpty())
                .distinct()
                .toList();
        if (!request.offloading.target().isEmpty() || named.isEmpty()) {
            return request.offloading.target();
        }
        if (named.size() > 1) {
            workspace
                    .warnings()
                    .accept(Diagnostic.warning(
                            Position.UNKNOWN,
                            "the objects were compiled for " + String.join(" and ", named)
                                    + ", and a program starts on one device; it takes the best that is there"));
        }
        return named.size() == 1 ? named.getFirst() : "";
    }

    /** Those from accrun become members, with their own libraries. */
    private void findLibraries(ElfFile linked, LinkMap map) throws IOException {
        List<String> needed = linked.needed();
        for (Path path :
                map.sharedLibraries().stream().filter(ElfFile::isElf).distinct().toList()) {
            ElfFile library = new ElfFile(path);
            String name = library.soname(String.valueOf(path.getFileName()));
            if (name.matches(OF_SYSTEM) || !(needed.contains(name) || needed.contains(path.toString()))) {
                continue;
            }
            if (library.section(Payload.SECTION).hasRemaining()) {
                Payload.read(path).members().stream()
                        .filter(member ->
                                members.stream().noneMatch(known -> known.name().equals(member.name())))
                        .forEach(members::add);
            } else {
                libraries.add(path.resolveSibling(name).toAbsolutePath().normalize());
            }
        }
    }

    /** Units are kept only where a later link may need them, and of their sources only those with device code. */
    private Payload payload(Unit head) {
        Map<String, String> sources = new HashMap<>();
        ProgramFile.of(output, head.code())
                .sources()
                .forEach((file, text) -> sources.put(Path.of(file).normalize().toString(), text));
        List<Unit> own = new ArrayList<>();
        for (Unit unit :
                request.shared || members.size() > 1 ? members.getFirst().units() : List.<Unit>of()) {
            own.add(unit.withSources(own.isEmpty() ? sources : Map.of()));
        }
        List<Payload.Member> kept = new ArrayList<>(List.of(new Payload.Member(head, own)));
        members.stream()
                .skip(1)
                .forEach(member -> kept.add(new Payload.Member(
                        member.head().withCode(new byte[0]), request.shared ? member.units() : List.of())));
        return new Payload(kept);
    }

    /** The library comes first, so that all of the program finds the same one. */
    private List<String> openMp(LinkMap map, List<Unit> units) throws IOException {
        List<String> symbols = map.symbols().stream()
                .filter(symbol -> symbol.matches("(omp|kmp|__kmpc|GOMP)_.*"))
                .toList();
        if (symbols.isEmpty()) {
            return List.of();
        } else if (any(units, Unit.Fact.OPENMP)
                || symbols.stream().anyMatch(symbol -> symbol.matches("__kmpc_(?!flush).*"))) {
            return List.of("-Wl,--push-state,--no-as-needed", workspace.library("omp"), "-Wl,--pop-state");
        }
        return symbols.stream().anyMatch(map::isUsedNatively)
                ? List.of("-Wl,--push-state,--no-as-needed", "-lgomp", "-Wl,--pop-state")
                : List.of(support.object("openmp").toString());
    }
}
