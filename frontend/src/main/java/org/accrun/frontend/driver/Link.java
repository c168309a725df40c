package org.accrun.frontend.driver;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.Libraries;
import org.accrun.frontend.Probes;
import org.accrun.frontend.ProgramFile;
import org.accrun.frontend.ProgramLinker;
import org.accrun.frontend.Support;
import org.accrun.frontend.Words;
import org.accrun.frontend.Workspace;
import org.accrun.frontend.elf.Boundary;
import org.accrun.frontend.elf.Descriptor;
import org.accrun.frontend.elf.ElfFile;
import org.accrun.frontend.elf.Payload;
import org.accrun.frontend.elf.Unit;

/**
 * Makes a program or a shared library. The system's linker runs twice. The first run collects the units of the objects that
 * it chooses, and the second adds the program that has been made of those.
 */
final class Link {
    private static final String DROP_UNITS =
            "SECTIONS { /DISCARD/ : { *(" + Unit.SECTION + ") } } INSERT AFTER .text;\n";
    private static final String C_LIBRARY = "(lib(c|m|mvec|dl|rt|pthread|gcc_s)|ld-linux.*)\\.so\\.\\d+";

    private final Workspace workspace;
    private final Support support;
    private final Request request;
    private final Path output;
    private final NativeLinker linker;

    Link(Workspace workspace, Support support, Request request, List<String> arguments, Path output) {
        this.workspace = workspace;
        this.support = support;
        this.request = request;
        this.output = output;
        this.linker = new NativeLinker(workspace, request, arguments);
    }

    /** Gives the finished file, which is still in the workspace. */
    Path run(String home, Consumer<ProgramFile> explain) throws IOException {
        Path trial = workspace.newFile("out");
        LinkMap map = linker.trial(support.startObject(), trial);
        ElfFile file = new ElfFile(trial);
        List<Unit> units = Unit.read(file.section(Unit.SECTION), output.toString());
        if (units.isEmpty()) {
            return linker.link(map, List.of(), _ -> Position.UNKNOWN);
        }
        String name = name(file);
        OwnLibraries libraries = OwnLibraries.of(file, map);
        Boundary boundary = new Boundary(
                merged(units),
                new Boundary.Resolution(
                        name,
                        request.shared,
                        file.exports(),
                        libraries.exports(),
                        map::isUsedNatively,
                        map::isDefinedNatively));
        Unit own = module(boundary, units).with(Unit.Fact.NAME, name).with(Unit.Fact.LIBRARIES, needed(file, map));
        if (own.has(Unit.Fact.MANAGED)) {
            Libraries.warnOfManagedMemory(file.needed(), workspace.warnings());
        }
        List<Unit> modules = new ArrayList<>(libraries.modules());
        modules.addFirst(own.withSources(Unit.sourcesOf(units)));
        byte[] bytes = new ProgramLinker(workspace, support, Probes.NONE).link(modules);
        ProgramFile program = ProgramFile.read(Files.write(workspace.newFile("bc"), bytes));
        // Of the sources, the file keeps only those with device code.
        modules.set(0, own.withSources(program.sources()));
        String descriptor = Descriptor.of(new Payload(modules, new Unit(bytes)), boundary, home);
        Path linked = linker.link(map, completion(descriptor), boundary::firstUse);
        if (program.hasRegions()
                && (request.offloading.explain || units.stream().anyMatch(unit -> unit.has(Unit.Fact.EXPLAIN)))) {
            explain.accept(program);
        }
        return linked;
    }

    /** A library is known by the name that others need it under. */
    private String name(ElfFile file) throws IOException {
        byte[] soname = file.soname(String.valueOf(output.getFileName())).getBytes(StandardCharsets.UTF_8);
        return request.shared ? Unit.LIBRARY + HexFormat.of().formatHex(soname) : Unit.PROGRAM;
    }

    private String merged(List<Unit> units) throws IOException {
        List<String> files = new ArrayList<>();
        for (Unit unit : units) {
            files.add(Files.write(workspace.newFile("bc"), unit.bitcode()).toString());
        }
        String list = "@" + Files.writeString(workspace.newFile("rsp"), Words.join(files));
        return Workspace.read(workspace.make("ll", "llvm-link", List.of("-S", "--suppress-warnings", list)));
    }

    private Unit module(Boundary boundary, List<Unit> units) throws IOException {
        Path bitcode = workspace.make("bc", "llvm-as", List.of(), workspace.write("ll", boundary.text()));
        return new Unit(Files.readAllBytes(bitcode))
                .with(Unit.Fact.CXX, units.stream().anyMatch(unit -> unit.has(Unit.Fact.CXX)))
                .with(Unit.Fact.FAST_MATH, units.stream().allMatch(unit -> unit.has(Unit.Fact.FAST_MATH)))
                .with(
                        Unit.Fact.MANAGED,
                        request.offloading.managed || units.stream().anyMatch(unit -> unit.has(Unit.Fact.MANAGED)))
                .with(Unit.Fact.TARGET, target(units));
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

    /** A program that has only libc around it has no clock but libc's, and so may run ahead of its regions. */
    private String needed(ElfFile file, LinkMap map) throws IOException {
        boolean alone = !request.shared
                && map.nativeSymbols().isEmpty()
                && file.needed().stream().allMatch(library -> library.matches(C_LIBRARY));
        return alone ? "" : String.join("\n", file.needed());
    }

    /** What the second link adds. The JVM cannot be unloaded, so neither can a library that has started it. */
    private List<String> completion(String descriptor) throws IOException {
        Path object = workspace.make("o", "clang", Compilation.NATIVE, workspace.write("ll", descriptor));
        return List.of(
                support.startObject().toString(),
                object.toString(),
                "-T",
                workspace.write("ld", DROP_UNITS).toString(),
                "-Wl,-z,nodelete");
    }
}
