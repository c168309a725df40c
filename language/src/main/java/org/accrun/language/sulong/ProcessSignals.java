package org.accrun.language.sulong;

import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** Hears signals from outside through {@code sun.misc.Signal}, which is used by reflection because javac would warn of it. */
final class ProcessSignals {
    /** By number. The faults have no name, because accrun reports them itself, and SIGQUIT is the JVM's. */
    private static final List<String> NAMES = List.of(
            "", "HUP", "INT", "", "", "TRAP", "", "", "", "", "USR1", "", "USR2", "PIPE", "ALRM", "TERM", "STKFLT",
            "CHLD", "CONT", "", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO", "PWR",
            "SYS");

    private final IntConsumer listener;
    private final Map<Integer, Object> originals = new HashMap<>();

    ProcessSignals(IntConsumer listener) {
        this.listener = listener;
    }

    synchronized void take(int number, boolean ignored) {
        if (number >= NAMES.size() || NAMES.get(number).isEmpty()) {
            return;
        }
        try {
            Class<?> type = Class.forName("sun.misc.SignalHandler");
            Object handler = ignored
                    ? type.getField("SIG_IGN").get(null)
                    : Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, _, _) -> {
                        listener.accept(number);
                        return null;
                    });
            originals.putIfAbsent(number, exchange(number, handler));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    synchronized void restore(int number) {
        Object original = originals.remove(number);
        try {
            if (original != null) {
                exchange(number, original);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Object exchange(int number, Object handler) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        return signal.getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"))
                .invoke(null, signal.getConstructor(String.class).newInstance(NAMES.get(number)), handler);
    }
}
