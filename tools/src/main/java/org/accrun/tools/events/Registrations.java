package org.accrun.tools.events;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The callbacks that tools have registered for each event of {@code acc_prof.h}, by their addresses. */
final class Registrations {
    private static final int REGISTER = 0;
    private static final int TOGGLE_PER_THREAD = 2;

    private static final class Callback {
        int references;
        boolean enabled = true;
    }

    private final Map<Integer, LinkedHashMap<Long, Callback>> byEvent = new HashMap<>();

    /** Event 0 stands for all. */
    private final Set<Integer> disabledEvents = new HashSet<>();

    private final Set<Thread> disabledThreads = new HashSet<>();

    /** {@code acc_prof_register} if {@code on}, and else {@code acc_prof_unregister}. */
    synchronized void change(int event, long function, int how, boolean on) {
        Map<Long, Callback> callbacks = byEvent.computeIfAbsent(event, _ -> new LinkedHashMap<>());
        if (how == TOGGLE_PER_THREAD) {
            toggle(disabledThreads, Thread.currentThread(), on);
        } else if (function == 0 && how != REGISTER) {
            toggle(disabledEvents, event, on);
        } else if (how != REGISTER && callbacks.get(function) instanceof Callback callback) {
            callback.enabled = on;
        } else if (how == REGISTER && function != 0) {
            Callback callback = callbacks.computeIfAbsent(function, _ -> new Callback());
            callback.references += on ? 1 : -1;
            if (callback.references <= 0) {
                callbacks.remove(function);
            }
        }
    }

    /** Those to call on this thread, in the order of their registration. */
    synchronized List<Long> of(int event) {
        if (disabledEvents.contains(0)
                || disabledEvents.contains(event)
                || disabledThreads.contains(Thread.currentThread())) {
            return List.of();
        }
        return byEvent.getOrDefault(event, new LinkedHashMap<>()).entrySet().stream()
                .filter(entry -> entry.getValue().enabled)
                .map(Map.Entry::getKey)
                .toList();
    }

    private static <T> void toggle(Set<T> disabled, T item, boolean on) {
        if (on) {
            disabled.remove(item);
        } else {
            disabled.add(item);
        }
    }
}
