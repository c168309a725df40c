package org.accrun.frontend;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.frontend.lift.DeviceModule;
import org.accrun.frontend.lift.ProgramLifter;
import org.accrun.frontend.lift.RegionSite;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Toolchain;
import org.accrun.frontend.toolchain.Workspace;

/** The device code of a linked module, and the sources that it came from. */
public final class Lifting {
    private static final Pattern DATA_SITE = Pattern.compile("(data|enter_data|declare) \\d+ \\d+ ");

    private Lifting() {}

    public static Program lift(Workspace workspace, Support support, LlvmModule linked, List<RegionSite> sites)
            throws IOException {
        if (sites.isEmpty()) {
            return Program.EMPTY;
        }
        DeviceModule device = new DeviceModule(linked, sites);
        LlvmModule prepared = workspace.optimise(device.module().text(), List.of("-passes=" + DeviceModule.PASSES));
        return new ProgramLifter(prepared, new LlvmModule(Workspace.read(support.deviceLibrary())))
                .lift(linked, sites, device.pointerTargets());
    }

    /** Whether a module has a directive that keeps data on the device. */
    public static boolean keepsData(LlvmModule module) {
        return module.globals().stream()
                .flatMap(global -> global.string().stream())
                .anyMatch(site -> DATA_SITE
                        .matcher(new String(site, StandardCharsets.UTF_8))
                        .lookingAt());
    }

    /** The text of each file that holds device code, as far as {@code reader} has it. */
    static Map<String, String> sources(Program program, Function<String, Optional<String>> reader) {
        Map<String, String> sources = new TreeMap<>();
        Stream.concat(
                        program.regions().stream()
                                .map(region -> region.position().file()),
                        program.functions().stream()
                                .map(function -> function.position().file()))
                .distinct()
                .forEach(file -> reader.apply(file).ifPresent(text -> sources.put(file, text)));
        return sources;
    }

    /** The bytes of a {@code program.bc} that has no host code. */
    public static byte[] withoutHost(Program program, Function<String, Optional<String>> reader, boolean keepsData) {
        return ProgramFormat.write(
                new ProgramFormat.Contents(
                        Toolchain.TRIPLE,
                        false,
                        List.of(),
                        IrPrinter.print(program),
                        sources(program, reader),
                        keepsData,
                        false,
                        "",
                        ""),
                new byte[0]);
    }
}
