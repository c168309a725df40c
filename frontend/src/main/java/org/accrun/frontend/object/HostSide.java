package org.accrun.frontend.object;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.accrun.frontend.checks.HostChecks;
import org.accrun.frontend.elf.BuiltIns;
import org.accrun.frontend.elf.NativeText;
import org.accrun.frontend.elf.Unit;
import org.accrun.frontend.host.Launches;
import org.accrun.frontend.host.MarkedLoops;
import org.accrun.frontend.host.ReportedAccesses;
import org.accrun.frontend.lift.RegionSite;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Metadata;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.toolchain.Workspace;
import org.jspecify.annotations.Nullable;

/** One source's IR on its way to machine code. Regions become calls of the runtime, and the optimised code gets its checks. */
public final class HostSide {
    /** A variable of {@code start.c}. Only accrun's objects want it, and another linker names it as undefined. */
    public static final String MARK = "__link_with_accrun_cc";

    /**
     * What the command line asks of the machine code.
     *
     * @param level what follows {@code -O}
     * @param debug debuggers are to see variables, and not only lines
     * @param reportsAccesses see {@link ReportedAccesses}
     * @param instrumented a sanitizer or a profiler has passes of its own, which must come last
     * @param flags for clang
     */
    public record Options(
            String level, boolean debug, boolean reportsAccesses, boolean instrumented, List<String> flags) {}

    private final Workspace workspace;
    private final Options options;

    public HostSide(Workspace workspace, Options options) {
        this.workspace = workspace;
        this.options = options;
    }

    /**
     * Makes the object.
     *
     * @param instrumented the IR with the instruments that the flags ask for, if they ask for any
     * @param units makes those that the object holds, of the device's
     */
    public Path compile(DeviceSide device, @Nullable String instrumented, Function<Unit, List<Unit>> units)
            throws IOException {
        LlvmModule source = instrumented == null ? device.module() : new LlvmModule(instrumented);
        AddressTables tables = new AddressTables(device, source);
        LlvmModule lowered = Allocators.beforeOptimising(Launches.lower(
                        source, instrumented == null ? device.sites() : RegionSite.findMarked(source), device.keys()))
                .with(tables.pins());
        if (options.reportsAccesses()) {
            lowered = ReportedAccesses.insert(
                    workspace.optimise(lowered.text(), List.of("-passes=" + ReportedAccesses.PASSES)));
        }
        LlvmModule optimised = workspace.optimise(
                lowered.text(),
                List.of(
                        "-passes=" + (options.debug() ? "" : "strip-nonlinetable-debuginfo,") + "default<O"
                                + options.level() + ">,elim-avail-extern," + HostChecks.PREPARATION,
                        "-openmp-opt-disable"));
        Unit unit = described(device.unit(), optimised);
        LlvmModule marked = MarkedLoops.insertNatively(Allocators.beforeChecking(AddressTables.withoutPins(optimised)));
        String id = unit.get(Unit.Fact.FINGERPRINT).replace(" ", "_").replace("-", "m");
        LlvmModule finished = Allocators.apply(
                        HostChecks.insertNatively(marked, source).with(tables.definitions(optimised, id)))
                .with(NativeText.section(
                        Unit.SECTION, "", "", Files.write(workspace.newFile("unit"), Unit.write(units.apply(unit)))));
        List<String> flags = new ArrayList<>(List.of("-c", "-w", "-Qunused-arguments", "-O" + options.level()));
        flags.addAll(options.flags());
        flags.addAll(options.instrumented() ? List.of() : List.of("-Xclang", "-disable-llvm-passes"));
        return workspace.make(
                "o",
                "clang",
                flags,
                workspace.write(
                        "ll", (options.debug() ? finished.mapFiles(HostSide::inWorkingDirectory) : finished).text()));
    }

    /** A debugger finds the sources from anywhere. */
    private static Metadata inWorkingDirectory(Metadata file) {
        return file.text("directory").equals(".")
                ? file.withText("directory", Path.of("").toAbsolutePath().toString())
                : file;
    }

    private Unit described(Unit unit, LlvmModule optimised) {
        return unit.with(Unit.Fact.REPORTS_ACCESSES, options.reportsAccesses())
                .with(
                        Unit.Fact.FUNCTIONS,
                        offered(optimised.functions().stream()
                                .filter(function -> function.isDefined() && !function.isLocal())
                                .map(LlvmFunction::name)))
                .with(
                        Unit.Fact.VARIABLES,
                        offered(optimised.globals().stream()
                                .filter(global -> !global.isElsewhere()
                                        && !global.isLocal()
                                        && !global.isThreadLocal()
                                        && !global.name().startsWith("@llvm."))
                                .map(LlvmGlobal::name)))
                .with(Unit.Fact.POINTERS, offered(HostChecks.sharedPointers(optimised).stream()));
    }

    private static List<String> offered(Stream<String> names) {
        return names.map(name -> Names.plain(name).replace("\1", ""))
                .filter(name -> !BuiltIns.has(name))
                .toList();
    }
}
