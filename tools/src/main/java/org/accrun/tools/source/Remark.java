package org.accrun.tools.source;

import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;

/** Something that a tool says about a place in the source. */
public record Remark(Position position, Kind kind, String text) {
    public Remark {
        text = Notation.of(position).respell(text);
    }

    /** What a remark is about, in the order in which those of one line are shown. */
    public enum Kind {
        TIME("time"),
        PARALLEL("parallel"),
        IN_ORDER("in order"),
        HOST("on the host"),
        GONE("no loop"),
        MAPPED("mapped"),
        INFERRED("inferred"),
        /** A copy that is made only if the array is absent, which a run knows better. */
        INFERRED_COPY("inferred"),
        AT_LAUNCH("at launch"),
        STOPS("stops"),
        SLOW("slow"),
        TRY("try");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }
}
