package org.accrun.language;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.TruffleLanguage.Env;
import com.oracle.truffle.api.interop.ArityException;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.interop.UnknownIdentifierException;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import com.oracle.truffle.api.interop.UnsupportedTypeException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import java.lang.invoke.MethodType;
import org.accrun.language.calls.Members;
import org.graalvm.polyglot.proxy.ProxyArray;

/**
 * What evaluating a source gives. Its members are its functions. Executing it runs {@code main}, whose arguments are the
 * context's for the language {@code llvm}.
 */
@ExportLibrary(InteropLibrary.class)
final class LoadedProgram implements TruffleObject {
    /** Unlisted, and for the typed API only: {@link Members#bind}. */
    private static final String BIND = "<bind>";

    private final Env env;
    private final Run run;
    private final String name;

    LoadedProgram(Env env, Run run, String name) {
        this.env = env;
        this.run = run;
        this.name = name;
    }

    @ExportMessage
    @TruffleBoundary
    boolean isExecutable() {
        return run.offersMain();
    }

    @ExportMessage
    @TruffleBoundary
    Object execute(Object[] arguments) throws ArityException, UnsupportedMessageException {
        if (!isExecutable()) {
            throw UnsupportedMessageException.create();
        }
        if (arguments.length != 0) {
            throw ArityException.create(0, 0, arguments.length);
        }
        return run.main();
    }

    @ExportMessage
    @ExportMessage(name = "hasLanguage")
    boolean hasMembers() {
        return true;
    }

    @ExportMessage
    @TruffleBoundary
    Object getMembers(boolean includeInternal) {
        return env.asGuestValue(ProxyArray.fromArray((Object[]) run.members().names()));
    }

    @ExportMessage
    @TruffleBoundary
    boolean isMemberReadable(String member) {
        return run.members().find(member) != null;
    }

    @ExportMessage
    @TruffleBoundary
    boolean isMemberInvocable(String member) {
        return member.equals(BIND) || isMemberReadable(member);
    }

    @ExportMessage
    @TruffleBoundary
    Object readMember(String member) throws UnknownIdentifierException {
        Object function = run.members().find(member);
        if (function == null) {
            throw UnknownIdentifierException.create(member);
        }
        return function;
    }

    @ExportMessage
    @TruffleBoundary
    Object invokeMember(String member, Object[] arguments)
            throws UnknownIdentifierException, UnsupportedTypeException, ArityException, UnsupportedMessageException {
        return switch (member) {
            case BIND -> run.members().bind((String) arguments[0], (MethodType) env.asHostObject(arguments[1]));

            default -> InteropLibrary.getUncached().execute(readMember(member), arguments);
        };
    }

    @ExportMessage
    Class<? extends TruffleLanguage<?>> getLanguage() {
        return OpenAccLanguage.class;
    }

    @ExportMessage
    Object toDisplayString(boolean allowSideEffects) {
        return name;
    }
}
