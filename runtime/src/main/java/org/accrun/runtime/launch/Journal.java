package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.List;

/** Where the precedents of one nest are taken down, among those of its plan. */
record Journal(List<Precedent> precedents, int form) {
    private static final int MOST_PRECEDENTS = 256;

    /** For a nest that no later run will find. */
    static Journal unread() {
        return new Journal(new ArrayList<>(), 0);
    }

    void note(Precedent.Kind kind, long[]... parts) {
        if (precedents.size() < MOST_PRECEDENTS) {
            precedents.add(Precedent.of(kind, form, parts));
        }
    }

    /** Drops what concerns the nest's sizes. */
    void forget() {
        precedents.removeIf(precedent -> precedent.form() == form
                && (precedent.kind() == Precedent.Kind.ANALYSE || precedent.kind() == Precedent.Kind.CHOOSE));
    }
}
