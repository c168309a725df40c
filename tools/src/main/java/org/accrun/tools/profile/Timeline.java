package org.accrun.tools.profile;

import java.util.ArrayList;
import java.util.List;

/** The first spans of a run. */
public final class Timeline {
    public static final int MOST_SPANS = 200_000;

    private final long origin = System.nanoTime();
    private final int capacity;
    private final List<Span> spans = new ArrayList<>();

    private double end;

    Timeline(boolean kept) {
        this.capacity = kept ? MOST_SPANS : 0;
    }

    double now() {
        return (System.nanoTime() - origin) / 1e9;
    }

    /** Notes that the run has ended, and returns when. */
    double close() {
        end = now();
        return end;
    }

    public double end() {
        return isCut() ? spans.getLast().start() : end;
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
