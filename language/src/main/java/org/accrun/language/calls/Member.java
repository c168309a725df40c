package org.accrun.language.calls;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.TruffleLanguage.Env;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.interop.UnsupportedTypeException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import java.lang.reflect.Array;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A function as a member of its program. In C++ it may have overloads. */
@ExportLibrary(InteropLibrary.class)
final class Member implements TruffleObject {
    private static final int SHOWN_ELEMENTS = 64;

    private final Calls calls;
    private final List<Callee> overloads;

    Member(Calls calls, List<Callee> overloads) {
        this.calls = calls;
        this.overloads = overloads;
    }

    List<Callee> overloads() {
        return overloads;
    }

    @ExportMessage
    boolean isExecutable() {
        return true;
    }

    @ExportMessage
    @TruffleBoundary
    Object execute(Object[] arguments) throws UnsupportedTypeException {
        try {
            Callee callee = overloads.size() == 1 ? overloads.getFirst() : choose(arguments);
            return calls.call(callee, callee.convert(calls.env(), arguments));
        } catch (Refusal refusal) {
            throw UnsupportedTypeException.create(
                    Stream.of(arguments).map(this::abridged).toArray(), refusal.getMessage() + ". ");
        }
    }

    /** Truffle would print every element of an array, and then cut the text. */
    private Object abridged(Object argument) {
        Env env = calls.env();
        return env.isHostObject(argument)
                        && env.asHostObject(argument) instanceof Object array
                        && array.getClass().isArray()
                        && Array.getLength(array) > SHOWN_ELEMENTS
                ? env.asGuestValue(start(array))
                : argument;
    }

    private static Object start(Object array) {
        Object start = Array.newInstance(array.getClass().componentType(), SHOWN_ELEMENTS);
        System.arraycopy(array, 0, start, 0, SHOWN_ELEMENTS);
        return start;
    }

    private Callee choose(Object[] arguments) throws Refusal {
        List<Callee> candidates = overloads.stream()
                .filter(callee -> callee.declaration().parameters().size() == arguments.length)
                .toList();
        if (candidates.size() > 1) {
            candidates = candidates.stream()
                    .filter(callee -> callee.takesExactly(calls.env(), arguments))
                    .toList();
        }
        if (candidates.size() != 1) {
            throw new Refusal("the arguments' types fit " + (candidates.isEmpty() ? "none" : "several") + " of "
                    + toDisplayString(false));
        }
        return candidates.getFirst();
    }

    @ExportMessage
    @TruffleBoundary
    Object toDisplayString(boolean allowSideEffects) {
        return overloads.stream().map(callee -> callee.declaration().toString()).collect(Collectors.joining("; "));
    }

    @ExportMessage
    boolean hasLanguage() {
        return true;
    }

    @ExportMessage
    Class<? extends TruffleLanguage<?>> getLanguage() {
        return calls.language();
    }
}
