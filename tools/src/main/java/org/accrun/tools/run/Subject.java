package org.accrun.tools.run;

import java.nio.file.Path;
import java.util.List;
import org.accrun.frontend.ProgramFile;

/**
 * A program that is about to start.
 *
 * @param inputs the files that the user named
 * @param libraries the native ones that it may hand addresses to
 * @param callsBack it may register callbacks of the profiling interface
 * @param endsDrivers its process runs the drivers' exit handlers, as a native one does whose C library accrun has not replaced in part
 * @param blindness if host code does not tell {@code --check} of its accesses, what would make it; else empty
 */
public record Subject(
        ProgramFile file,
        List<Path> inputs,
        List<String> libraries,
        boolean managed,
        boolean callsBack,
        boolean endsDrivers,
        String blindness) {}
