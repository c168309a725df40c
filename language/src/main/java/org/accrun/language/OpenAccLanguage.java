package org.accrun.language;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.api.source.Source;
import org.graalvm.options.OptionDescriptors;

/**
 * C and C++ with OpenACC directives. Evaluating a source loads it. The result has the program's functions as members, and
 * executing it runs {@code main} and gives the exit status. A context holds one program.
 *
 * <ul>
 *   <li>{@link ProgramInputs} reads what a source asks for, and {@link OpenAccOptions} how it is to run.
 *   <li>{@link Run} has the front end compile it, loads it on Sulong with the runtime's entry points, and ends it.
 *   <li>{@link LoadedProgram} leads calls of its functions to the package {@code calls}.
 *   <li>{@link HostStops} puts whatever ended it early into the user's terms, and {@link ProgramException} carries that out.
 *   <li>{@link FaultHandler} keeps a bad pointer from crashing the JVM.
 * </ul>
 */
@TruffleLanguage.Registration(
        id = "openacc",
        name = "OpenACC",
        dependentLanguages = "llvm",
        defaultMimeType = ProgramInputs.TEXT,
        byteMimeTypes = ProgramInputs.FILE,
        characterMimeTypes = {ProgramInputs.TEXT, ProgramInputs.COMMAND_LINE},
        fileTypeDetectors = FileTypes.class)
public final class OpenAccLanguage extends TruffleLanguage<Run> {
    private static final ContextReference<Run> RUN = ContextReference.create(OpenAccLanguage.class);

    @Override
    protected Run createContext(Env env) {
        return new Run(env);
    }

    @Override
    protected CallTarget parse(ParsingRequest request) {
        return new LoadNode(this, request.getSource()).getCallTarget();
    }

    @Override
    protected Object getScope(Run run) {
        return run.bindings();
    }

    @Override
    protected OptionDescriptors getOptionDescriptors() {
        return new OpenAccOptionsOptionDescriptors();
    }

    @Override
    protected boolean isThreadAccessAllowed(Thread thread, boolean singleThreaded) {
        return true;
    }

    @Override
    protected void initializeThread(Run run, Thread thread) {
        run.watch(thread);
    }

    @Override
    protected void finalizeContext(Run run) {
        run.finishCalls();
    }

    @Override
    protected void disposeContext(Run run) {
        run.dispose();
    }

    private static final class LoadNode extends RootNode {
        private final Source source;

        LoadNode(OpenAccLanguage language, Source source) {
            super(language);
            this.source = source;
        }

        @Override
        public Object execute(VirtualFrame frame) {
            return load();
        }

        @TruffleBoundary
        private Object load() {
            return RUN.get(this).evaluate(source);
        }
    }
}
