package org.accrun.tools.profile;

import java.util.ArrayList;
import java.util.List;

/** The first spans of a run. */
public final class Timeline {
    public static final int MOST_SPANS = 200_000;

    private final long origin = System.nanoTime();
    private final int capacity;
    private final List<Span> spans = new ArrayList<>();

    Timeline(boolean kept) {
        this.capacity = kept ? MOST_SPANS : 0;
    }

    double now() {
        return at(System.nanoTime());
    }

    double at(long nanoTime) {
        return (nanoTime - origin) / 1e9;
    }

    boolean hasRoom() {
        return spans.size() < capacity;
    }

    void add(Span span) {
        if (hasRoom()) {
            spans.add(span);
        }
    }

    public List<Span> spans() {
        return spans;
    }

    /** Whether the run went on after the last span that was kept. */
    public boolean isCut() {
        return capacity > 0 && !hasRoom();
    }
}
