package org.accrun.launcher;

import java.util.List;
import java.util.Map;
import org.accrun.frontend.ProgramFile;
import org.accrun.frontend.driver.Driver;
import org.accrun.tools.explain.Explain;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code accrun cc}, {@code accrun c++} and {@code accrun fc}. A build calls them often, so picocli is loaded only for their help. */
@Command(
        name = "cc",
        aliases = {"c++", "fc"},
        customSynopsis = "accrun cc|c++|fc [FLAGS] FILE...",
        description = "Compile and link as a C, C++ or Fortran compiler does, for Make and CMake.",
        footer = {
            "%nIt takes the flags of GCC, LLVM and NVIDIA's compilers, and says so if it cannot honour one.",
            "%nExamples:%n",
            "  accrun cc -o prog a.c b.c            a program that runs as ./prog",
            "  accrun cc -shared -o libsolver.so solver.c",
            "  make CC=\"accrun cc\" CXX=\"accrun c++\" FC=\"accrun fc\"",
            "  CC=\"accrun cc\" CXX=\"accrun c++\" cmake -B build",
            "  OMPI_CC=\"accrun cc\" mpicc -o halo halo.c"
        })
final class DriverCommand {
    static boolean isNamedBy(List<String> arguments) {
        return !arguments.isEmpty() && List.of("cc", "c++", "fc").contains(arguments.getFirst());
    }

    static void run(List<String> arguments) {
        if (arguments.contains("--help") || arguments.getLast().equals("-h")) {
            CommandLine.usage(new DriverCommand(), System.out);
        } else if (arguments.contains("--version") || arguments.contains("-V")) {
            System.out.println("accrun " + DriverCommand.class.getPackage().getImplementationVersion() + ", with "
                    + (arguments.getFirst().equals("fc") ? "flang 22" : "clang 19") + " as its front end");
        } else {
            Driver.run(
                    arguments.subList(1, arguments.size()),
                    arguments.getFirst().equals("c++"),
                    System.getProperty("accrun.home", ""),
                    DriverCommand::explain);
        }
    }

    private static void explain(ProgramFile program) {
        System.err.println(new Explain("", true, Map.of(), true, List.of(), false, false).of(program, List.of()));
    }
}
