package org.accrun.runtime.observe;

import java.util.ArrayList;
import java.util.List;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.execution.Run;
import org.accrun.runtime.memory.Extent;

/** Wraps entry points so that an observer hears of their calls. A run without an observer does not pass through here. */
public final class ObservedCalls {
    private final Run run;
    private final Observer observer;

    @SuppressWarnings("ThreadLocalUsage") // Each run has its own constructs.
    private final ThreadLocal<List<Site>> constructs = ThreadLocal.withInitial(ArrayList::new);

    public ObservedCalls(Run run, Observer observer) {
        this.run = run;
        this.observer = observer;
    }

    public EntryPoint wrap(EntryPoint entry) {
        String name = entry.name();
        EntryPoint.Body body = entry.body();
        EntryPoint.Body observed =
                switch (name) {
                    case "__accrun_begin" ->
                        (a, b, _, _, _, _) -> {
                            Site site = run.sites().at(a);
                            long depth = call(name, site, Event.Phase.ENTER, body, a, b);
                            entered().add(site);
                            return depth;
                        };
                    case "__accrun_launch" ->
                        (a, b, _, _, _, _) -> call(name, entered().getLast(), Event.Phase.LAUNCH, body, a, b);
                    case "__accrun_end" ->
                        (a, b, _, _, _, _) -> call(name, entered().removeLast(), Event.Phase.LEAVE, body, a, b);
                    case "__accrun_directive" ->
                        (a, b, _, _, _, _) -> call(name, run.sites().at(a), Event.Phase.WHOLE, body, a, b);
                    case "__accrun_freed" ->
                        (a, b, c, d, e, f) -> {
                            if (run.program().allocations().containing(a) instanceof Extent block) {
                                observer.on(new Event.Freed(block));
                            }
                            return body.call(a, b, c, d, e, f);
                        };
                    default ->
                        !name.startsWith("acc_") && !name.equals(Event.Call.REGISTER)
                                ? body
                                : (a, b, c, d, e, f) -> {
                                    observer.on(new Event.Call(name, null, Event.Phase.WHOLE, false, false));
                                    long result = body.call(a, b, c, d, e, f);
                                    observer.on(new Event.Call(name, null, Event.Phase.WHOLE, true, false));
                                    return result;
                                };
                };
        return new EntryPoint(name, entry.signature(), observed);
    }

    private long call(String name, Site site, Event.Phase phase, EntryPoint.Body body, long a, long b) {
        observer.on(new Event.Call(name, site, phase, false, false));
        long result = body.call(a, b, 0, 0, 0, 0);
        observer.on(new Event.Call(name, site, phase, true, phase == Event.Phase.LAUNCH && result != 0));
        return result;
    }

    private List<Site> entered() {
        return constructs.get();
    }
}
