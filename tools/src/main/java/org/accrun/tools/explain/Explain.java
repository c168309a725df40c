package org.accrun.tools.explain;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.accrun.compiler.Target;
import org.accrun.compiler.emit.c.Dialect;
import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.ir.Kernel;
import org.accrun.frontend.ProgramFile;
import org.accrun.runtime.device.Device;
import org.accrun.tools.replay.OpenDevices;
import org.accrun.tools.source.Listing;
import org.accrun.tools.source.Remark;
import org.accrun.tools.source.Sources;

/**
 * The text of {@code accrun explain}.
 *
 * @param device as {@code --device} takes it
 * @param typicalGpu the loops are mapped for a GPU that need not be here
 * @param given values for integer variables
 * @param all a large program is listed too, and not summed up
 * @param only the parts to list, or none for the whole
 */
public record Explain(
        String device,
        boolean typicalGpu,
        Map<String, Long> given,
        boolean all,
        List<String> only,
        boolean ir,
        boolean kernels) {
    private static final int MOST_LISTED_REGIONS = 12;
    /** {@code files} are the inputs, whose host loops are shown too. */
    public String of(ProgramFile file, List<Path> files) {
        if (typicalGpu) {
            return text(
                    file,
                    files,
                    "a typical NVIDIA GPU",
                    ScatteredAccess.TYPICAL_GPU,
                    kernel -> KernelText.of(kernel, Dialect.CUDA).text());
        }
        try (OpenDevices devices = new OpenDevices()) {
            Device open = devices.open(device).device();
            String name = open.info().kind().word() + " (" + open.info().name() + ")";
            return text(
                    file,
                    files,
                    name,
                    open.target(),
                    kernel -> open.compile(kernel).source());
        }
    }

    private String text(
            ProgramFile file, List<Path> files, String name, Target target, Function<Kernel, String> render) {
        Sources sources = new Sources(file, files);
        Explanation explanation = new Explanation(file.program(), sources, target, given);
        StringBuilder text = new StringBuilder(
                file.program().regions().isEmpty()
                        ? "The program has no compute construct, so all of it runs on the host.\n\n"
                        : "Loops are mapped for " + name + ".\n\n");
        int regions = file.program().regions().size();
        List<Remark> remarks = explanation.remarks();
        if (!only.isEmpty()) {
            text.append(Listing.of(sources, Selection.of(remarks, only, sources)));
        } else if (all || regions <= MOST_LISTED_REGIONS) {
            text.append(Listing.of(sources, remarks));
        } else {
            text.append(Summary.of(regions, remarks, explanation.onOneThread()));
        }
        if (ir) {
            text.append('\n').append(explanation.ir());
        }
        for (Kernel kernel : kernels ? explanation.kernels() : List.<Kernel>of()) {
            text.append("\n// the kernel for ")
                    .append(kernel.position())
                    .append('\n')
                    .append(render.apply(kernel));
        }
        return text.toString().stripTrailing();
    }
}
