package org.accrun.language;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.TruffleLanguage.Env;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.interop.UnknownIdentifierException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import org.accrun.runtime.AccRuntime;
import org.graalvm.polyglot.proxy.ProxyArray;

/** The language's top scope. {@code devices} is the text of {@code accrun devices}, and {@code profile} the report so far. */
@ExportLibrary(InteropLibrary.class)
final class Bindings implements TruffleObject {
    private static final String DEVICES = "devices";
    private static final String PROFILE = "profile";

    private final Env env;
    private final AccRuntime runtime;

    Bindings(Env env, AccRuntime runtime) {
        this.runtime = runtime;
        this.env = env;
    }

    @ExportMessage
    @ExportMessage(name = "hasMembers")
    @ExportMessage(name = "hasLanguage")
    boolean isScope() {
        return true;
    }

    @ExportMessage
    Class<? extends TruffleLanguage<?>> getLanguage() {
        return OpenAccLanguage.class;
    }

    @ExportMessage
    Object toDisplayString(boolean allowSideEffects) {
        return "openacc";
    }

    @ExportMessage
    @TruffleBoundary
    Object getMembers(boolean includeInternal) {
        return env.asGuestValue(ProxyArray.fromArray(DEVICES, PROFILE));
    }

    @ExportMessage
    boolean isMemberReadable(String name) {
        return DEVICES.equals(name) || PROFILE.equals(name);
    }

    @ExportMessage
    @TruffleBoundary
    Object readMember(String name) throws UnknownIdentifierException {
        if (!isMemberReadable(name)) {
            throw UnknownIdentifierException.create(name);
        }
        return name.equals(DEVICES)
                ? AccRuntime.describeDevices()
                : env.asGuestValue(ProfileObjects.of(
                        runtime.report(), OpenAccOptions.settings(env).timesKernels()));
    }
}
