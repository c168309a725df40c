package org.accrun.frontend;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.frontend.checks.HostChecks;
import org.accrun.frontend.elf.Unit;
import org.accrun.frontend.exports.ExportedFunction;
import org.accrun.frontend.host.AddressedStorage;
import org.accrun.frontend.host.AsciiSymbols;
import org.accrun.frontend.host.LargeGlobals;
import org.accrun.frontend.host.Launches;
import org.accrun.frontend.host.MarkedLoops;
import org.accrun.frontend.host.MissingSymbols;
import org.accrun.frontend.host.ReportedAccesses;
import org.accrun.frontend.host.SharedVariables;
import org.accrun.frontend.host.Substitutes;
import org.accrun.frontend.lift.DeviceModule;
import org.accrun.frontend.lift.ProgramLifter;
import org.accrun.frontend.lift.Prototypes;
import org.accrun.frontend.lift.RegionSite;
import org.accrun.frontend.llvm.LlvmModule;

/** The final link: joins the bitcode of all files, lifts the regions, and lowers and optimises the host code. */
public final class ProgramLinker {
    /** Sulong runs scalar loops best, and needs only lines for its messages. It lacks relative loads and many vector intrinsics. */
    private static final List<String> OPTIMISE_HOST = List.of(
            "-S",
            "-passes=strip-nonlinetable-debuginfo,default<O2>,pre-isel-intrinsic-lowering,function(scalarizer),"
                    + HostChecks.PREPARATION,
            // No call of OpenMP's library is left, and this pass visits the whole module for each function.
            "-openmp-opt-disable",
            "-vectorize-loops=false",
            "-vectorize-slp=false",
            "-disable-loop-unrolling");

    private static final Pattern DATA_SITE = Pattern.compile(" c\"(data|enter_data|declare) \\d+ \\d+ ");

    private final Workspace workspace;
    private final Support support;
    private final Probes probes;
    private Map<String, String> storedSources = Map.of();

    public ProgramLinker(Workspace workspace, Support support, Probes probes) {
        this.probes = probes;
        this.workspace = workspace;
        this.support = support;
    }

    /** Links the modules of files that {@code accrun cc} has linked, whose sources need not be here. */
    public byte[] link(List<Unit> modules) throws IOException {
        List<Path> objects = new ArrayList<>();
        for (Unit module : modules) {
            objects.add(Files.write(workspace.newFile("bc"), module.bitcode()));
        }
        storedSources = Unit.sourcesOf(modules);
        return link(
                objects,
                modules.stream().anyMatch(module -> module.has(Unit.Fact.CXX)),
                modules.stream()
                        .flatMap(module -> module.get(Unit.Fact.LIBRARIES).lines())
                        .distinct()
                        .toList(),
                false,
                modules.stream().anyMatch(module -> module.has(Unit.Fact.MANAGED)));
    }

    /** With {@code partial}, the objects may use what they do not define. */
    byte[] link(List<Path> objects, boolean cxx, List<String> libraries, boolean partial, boolean managed)
            throws IOException {
        String text = Workspace.read(
                workspace.make("ll", "llvm-link", List.of("-S", "--suppress-warnings"), objects.toArray(Path[]::new)));
        // Sulong would refuse a system clang's name for the same target.
        LlvmModule linked = new LlvmModule(text.replace(
                "target triple = \"x86_64-pc-linux-gnu\"", "target triple = \"" + Toolchain.TRIPLE + "\""));
        List<RegionSite> sites = RegionSite.findAll(linked);
        Program program = sites.isEmpty() ? Program.EMPTY : lift(linked, sites);
        boolean keepsData = DATA_SITE.matcher(text).find();
        byte[] host = lowerHost(linked, sites, program, partial || !libraries.isEmpty(), keepsData);
        return ProgramFormat.write(
                new ProgramFormat.Contents(
                        Toolchain.TRIPLE,
                        cxx,
                        libraries,
                        IrPrinter.print(program),
                        sources(program),
                        keepsData,
                        managed,
                        ExportedFunction.format(Prototypes.exportedBy(linked))),
                host);
    }

    private Program lift(LlvmModule linked, List<RegionSite> sites) throws IOException {
        DeviceModule device = new DeviceModule(linked, sites);
        LlvmModule prepared = optimise(device.text(), List.of("-S", "-passes=" + DeviceModule.PASSES));
        return new ProgramLifter(prepared, read(support.deviceLibrary())).lift(linked, sites, device.pointerTargets());
    }

    private byte[] lowerHost(
            LlvmModule linked, List<RegionSite> sites, Program program, boolean open, boolean keepsData)
            throws IOException {
        String lowered = Launches.lower(linked, sites, program);
        if (probes == Probes.ACCESSES && !sites.isEmpty()) {
            lowered = ReportedAccesses.insert(optimise(lowered, List.of("-S", "-passes=" + ReportedAccesses.PASSES)));
        }
        LlvmModule optimised = optimise(lowered, OPTIMISE_HOST);
        if (probes == Probes.LOOPS) {
            optimised = MarkedLoops.insert(optimised);
        }
        Path libraryFile = support.hostLibrary();
        LlvmModule library = read(libraryFile);
        MissingSymbols.check(optimised, library, open);
        String text = Substitutes.apply(
                LargeGlobals.move(
                        SharedVariables.bind(HostChecks.insert(AddressedStorage.register(optimised), linked))),
                library,
                keepsData || !sites.isEmpty());
        List<String> flags = List.of("--only-needed", "--internalize", "--suppress-warnings");
        Path host = workspace.write("ll", AsciiSymbols.rename(text));
        return Files.readAllBytes(workspace.make("bc", "llvm-link", flags, host, libraryFile));
    }

    private LlvmModule optimise(String text, List<String> flags) throws IOException {
        return read(workspace.make("ll", "opt", flags, workspace.write("ll", text)));
    }

    private static LlvmModule read(Path file) throws IOException {
        return new LlvmModule(Workspace.read(file));
    }

    private Map<String, String> sources(Program program) {
        Set<String> files = new TreeSet<>();
        program.regions().forEach(region -> files.add(region.position().file()));
        program.functions().forEach(function -> files.add(function.position().file()));
        Map<String, String> sources = new TreeMap<>();
        for (String file : files) {
            Optional.ofNullable(storedSources.get(Path.of(file).normalize().toString()))
                    .or(() -> storedSources.isEmpty() ? sourceText(file) : Optional.empty())
                    .ifPresent(text -> sources.put(file, text));
        }
        return sources;
    }

    /** What is stored of a source file, which is nothing of the system's headers. */
    public static Optional<String> sourceText(String file) {
        if (file.startsWith("/usr/") || !Files.isRegularFile(Path.of(file))) {
            return Optional.empty();
        }
        String text = new String(ProgramFile.readInput(Path.of(file)), StandardCharsets.UTF_8);
        return Optional.of(text.startsWith("\uFEFF") ? text.substring(1) : text);
    }
}
