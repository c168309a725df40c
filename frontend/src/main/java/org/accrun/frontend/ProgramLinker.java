package org.accrun.frontend;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.frontend.checks.HostChecks;
import org.accrun.frontend.exports.ExportedFunction;
import org.accrun.frontend.host.AddressedStorage;
import org.accrun.frontend.host.AsciiSymbols;
import org.accrun.frontend.host.AtomicGlobals;
import org.accrun.frontend.host.LargeGlobals;
import org.accrun.frontend.host.Launches;
import org.accrun.frontend.host.MarkedLoops;
import org.accrun.frontend.host.MissingSymbols;
import org.accrun.frontend.host.ReportedAccesses;
import org.accrun.frontend.host.Substitutes;
import org.accrun.frontend.lift.Prototypes;
import org.accrun.frontend.lift.RegionSite;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Toolchain;
import org.accrun.frontend.toolchain.Workspace;

/** The final link: joins the bitcode of all files, lifts the regions, and lowers and optimises the host code. */
public final class ProgramLinker {
    /** Sulong runs scalar loops best, and needs only lines for its messages. It lacks relative loads and many vector intrinsics. */
    private static final List<String> OPTIMISE_HOST = List.of(
            "-passes=strip-nonlinetable-debuginfo,default<O2>,pre-isel-intrinsic-lowering,function(scalarizer),"
                    + HostChecks.PREPARATION,
            // This pass knows only LLVM's own library, and visits the whole module for each function.
            "-openmp-opt-disable",
            "-vectorize-loops=false",
            "-vectorize-slp=false",
            "-disable-loop-unrolling");

    private static final List<String> OF_OPENMP = List.of("@omp_", "@__kmpc_", "@__accrun_threads");

    private final Workspace workspace;
    private final Support support;
    private final Probes probes;
    private final Function<String, Optional<String>> sources;

    /** {@code sources} gives the text of a source file. */
    public ProgramLinker(
            Workspace workspace, Support support, Probes probes, Function<String, Optional<String>> sources) {
        this.sources = sources;
        this.probes = probes;
        this.workspace = workspace;
        this.support = support;
    }

    /** With {@code partial}, the objects may use what they do not define. */
    public byte[] link(List<Path> objects, boolean cxx, List<String> libraries, boolean partial, boolean managed)
            throws IOException {

        // Sulong would refuse a system clang's name for the same target.
        LlvmModule linked = new LlvmModule(workspace.join(objects)).withTriple(Toolchain.TRIPLE);
        List<RegionSite> sites = RegionSite.findMarked(linked);
        Program program = Lifting.lift(workspace, support, linked, sites);
        boolean keepsData = Lifting.keepsData(linked);
        FortranLink fortran = new FortranLink(workspace, support, linked);
        List<String> all = Stream.concat(libraries.stream(), fortran.libraries().stream())
                .distinct()
                .toList();
        byte[] host = lowerHost(linked, sites, program, partial || !all.isEmpty(), keepsData, fortran);
        return ProgramFormat.write(
                new ProgramFormat.Contents(
                        Toolchain.TRIPLE,
                        cxx,
                        all,
                        IrPrinter.print(program),
                        Lifting.sources(program, sources),
                        keepsData,
                        managed,
                        ExportedFunction.format(Prototypes.exportedBy(linked)),
                        fortran.runtime()),
                host);
    }

    /** OpenMP's library joins the host code once regions have been lifted, which have routines of their own. */
    private LlvmModule withTeams(LlvmModule host) throws IOException {
        Predicate<String> ofOpenMp = name -> OF_OPENMP.stream().anyMatch(name::startsWith);
        if (host.functions().stream().noneMatch(function -> function.refersTo(ofOpenMp))
                && host.globals().stream()
                        .flatMap(global -> global.pointers().stream())
                        .noneMatch(ofOpenMp)) {
            return host;
        }
        return new LlvmModule(Workspace.read(workspace.make(
                "ll",
                "llvm-link",
                List.of("-S", "--only-needed", "--internalize", "--suppress-warnings"),
                workspace.write("ll", host.text()),
                support.teamLibrary())));
    }

    private byte[] lowerHost(
            LlvmModule linked,
            List<RegionSite> sites,
            Program program,
            boolean open,
            boolean keepsData,
            FortranLink fortran)
            throws IOException {
        LlvmModule lowered = withTeams(fortran.adapt(Launches.lower(linked, sites, program)));
        if (probes == Probes.ACCESSES && !sites.isEmpty()) {
            lowered = ReportedAccesses.insert(
                    workspace.optimise(lowered.text(), List.of("-passes=" + ReportedAccesses.PASSES)));
        }
        LlvmModule optimised = workspace.optimise(lowered.text(), OPTIMISE_HOST);
        if (probes == Probes.LOOPS) {
            optimised = MarkedLoops.insert(optimised);
        }
        Path libraryFile = support.hostLibrary();
        LlvmModule library = new LlvmModule(Workspace.read(libraryFile));
        MissingSymbols.check(optimised, library, name -> open || fortran.supplies(name));
        LlvmModule substituted = Substitutes.apply(
                LargeGlobals.move(
                        AtomicGlobals.makeNative(HostChecks.insert(AddressedStorage.register(optimised), linked))),
                library,
                keepsData || !sites.isEmpty());
        List<String> flags = List.of("--only-needed", "--internalize", "--suppress-warnings");
        Path host = workspace.write("ll", AsciiSymbols.rename(substituted).text());
        Path[] modules = substituted.names().anyMatch(name -> name.startsWith(Substitutes.READ))
                ? new Path[] {host, support.streamLibrary(), libraryFile}
                : new Path[] {host, libraryFile};
        return Files.readAllBytes(workspace.make("bc", "llvm-link", flags, modules));
    }
}
