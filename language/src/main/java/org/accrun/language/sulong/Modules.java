package org.accrun.language.sulong;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.RootCallTarget;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.llvm.parser.LLVMParserRuntime;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.NativeContextExtension;
import java.io.IOException;
import java.util.List;
import org.accrun.language.sulong.access.PrivateField;
import org.accrun.language.sulong.hot.HotCode;
import org.accrun.runtime.memory.Libc;

/** Has Sulong parse and load bitcode, with {@linkplain AdjustedNodes accrun's nodes}. */
final class Modules {
    private final LLVMContext context;
    private final HotCode hot;

    Modules(LLVMContext context, HotCode hot) throws IOException {
        this.context = context;
        this.hot = hot;
        parseLibrary(locate(NativeContextExtension.getNativeLibrary("sulong")));
    }

    /** {@code alone} says that no native library can get hold of its objects. */
    void loadCxxLibrary(boolean alone) throws IOException {
        if (Libc.standIn().isPresent()) {
            loadBareCxxLibrary();
            return;
        }
        for (String name : List.of("libc++abi.so.1", "libc++.so.1")) {
            CallTarget library = parseLibrary(WithoutDebugInfo.hide(locate(name)));
            WithoutDebugInfo.adapt(parsed(library));
            if (alone && context.getLanguage().singleContext) {
                VirtualFunctions.number(((RootCallTarget) library).getRootNode(), context.getLanguage());
            }
            context.addCalltargetForLoadedLibrary(name, library);
        }
        parseLibrary(locate("libsulong++.so")).call();
    }

    /** On Windows. Bare bitcode names no dependencies, so the libraries are loaded in order. */
    private void loadBareCxxLibrary() throws IOException {
        for (String name : List.of("libc++abi.so.1", "libc++.so.1")) {
            CallTarget library = parseLibrary(LinuxOnWindows.bare(WithoutDebugInfo.hide(LinuxOnWindows.library(name))));
            WithoutDebugInfo.adapt(parsed(library));
            library.call();
        }
        parseLibrary(LinuxOnWindows.bare(LinuxOnWindows.library("libsulong++.so")))
                .call();
    }

    /** Runs the program's constructors, and gives Sulong's object for it. */
    Object loadProgram(Source source) {
        CallTarget program = context.getEnv().parseInternal(source);
        AdjustedNodes.install(parsed(program), hot);
        return program.call();
    }

    private Source locate(String library) throws IOException {
        return LLVMContext.InternalLocator.INSTANCE.locateSource(context, library, "accrun");
    }

    /** Contexts that share an engine share its libraries' nodes too, but not their addresses, which bytecode holds. */
    private CallTarget parseLibrary(Source source) {
        CallTarget library = context.getEnv().parseInternal(source);
        AdjustedNodes.install(parsed(library), context.getLanguage().singleContext ? hot : null);
        return library;
    }

    private static LLVMParserRuntime parsed(CallTarget module) {
        RootNode loader = ((RootCallTarget) module).getRootNode();
        return (LLVMParserRuntime) PrivateField.LOADER_MODULE.read(loader);
    }
}
