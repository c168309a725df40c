package org.accrun.frontend;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.frontend.fortran.FortranRuntime;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.toolchain.MpiWrapper;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Workspace;

/** What a program for Sulong needs because it has Fortran in it, which is nothing for any other. */
final class FortranLink {
    /** MPI knows constants such as MPI_IN_PLACE by their addresses in its own common blocks. */
    private static final Pattern OF_MPI = Pattern.compile("@mpi(priv|fcmb|_fortran_)\\w*");

    private final Workspace workspace;
    private final FortranRuntime runtime;
    private final List<String> undefined;
    private final Set<String> supplied;

    FortranLink(Workspace workspace, Support support, LlvmModule linked) throws IOException {
        this.workspace = workspace;
        this.runtime = new FortranRuntime(workspace, support);
        this.undefined = Stream.concat(
                        linked.functions().stream()
                                .filter(function -> !function.isDefined())
                                .map(LlvmFunction::name),
                        linked.globals().stream()
                                .filter(LlvmGlobal::isElsewhere)
                                .map(LlvmGlobal::name))
                .map(Names::plain)
                .toList();
        this.supplied = undefined.stream().anyMatch(FortranRuntime::defines) ? runtime.symbols() : Set.of();
    }

    boolean supplies(String symbol) {
        return supplied.contains(symbol);
    }

    /** The paths of MPI's libraries, if it calls them. */
    List<String> libraries() {
        return undefined.stream().anyMatch(MpiWrapper::isFortranRoutine)
                ? MpiWrapper.forFortran()
                        .map(mpi -> Libraries.find(
                                new CompileOptions(
                                        List.of(),
                                        mpi.values("-l").toList(),
                                        mpi.values("-L").map(Path::of).toList(),
                                        false),
                                workspace))
                        .orElse(List.of())
                : List.of();
    }

    LlvmModule adapt(LlvmModule host) {
        return supplied.isEmpty()
                ? host
                : host.mapGlobals(global -> OF_MPI.matcher(global.name()).matches()
                        ? global.defined("external global " + global.type())
                        : global);
    }

    /** The value of the entry {@code fortran} of {@code program.bc}. */
    String runtime() throws IOException {
        return supplied.isEmpty()
                ? ""
                : Base64.getEncoder()
                        .encodeToString(runtime.sharedLibrary(
                                undefined.stream().filter(this::supplies).toList()));
    }
}
