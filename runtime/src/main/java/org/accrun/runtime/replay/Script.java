package org.accrun.runtime.replay;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts the actions of a recording in the order of a replay. Values are worked out, and results awaited, when first needed. */
final class Script {
    private final long fixed;
    private final List<Action> actions = new ArrayList<>();
    private final Set<Traced> known = new HashSet<>();
    private Action.@Nullable Post underWay;
    private int claimedAt;

    /** {@code fixed} has a bit for each input that is the same in every replay. */
    Script(long fixed) {
        this.fixed = fixed;
    }

    /** The program's variables are read before any is assigned. */
    void read(List<Traced.Read> inputs) {
        inputs.forEach(this::provide);
    }

    void add(Action action) {
        switch (action) {
            case Action.Start start -> {
                for (int i = 0; i < start.sources.length; i++) {
                    Traced source = start.sources[i];
                    if (source == null || isFixed(source)) {
                        start.sources[i] = null;
                    } else {
                        provide(source);
                    }
                }
            }
            case Action.Post post -> {
                underWay = post;
                actions.add(claimedAt, new Action.Expect(post));
            }
            case Action.Store store -> provide(store.value);
            default -> throw new IllegalArgumentException("not recorded: " + action);
        }
        actions.add(action);
    }

    /** Takes in the results that are under way, because the next kernels write to the mailbox. */
    void claimMailbox() {
        receive();
        claimedAt = actions.size();
    }

    private void receive() {
        Action.Post post = underWay;
        if (post != null) {
            underWay = null;
            actions.add(new Action.Receive(post));
            post.results.forEach(this::provide);
        }
    }

    Action[] actions() {
        receive();
        return actions.toArray(Action[]::new);
    }

    private boolean isFixed(Traced value) {
        return (value.sources & ~fixed) == 0;
    }

    private void provide(Traced value) {
        if (underWay != null && underWay.results.contains(value)) {
            receive();
        }
        if (!isFixed(value) && known.add(value)) {
            value.operands().forEach(this::provide);
            actions.add(new Action.Update(value));
        }
    }
}
