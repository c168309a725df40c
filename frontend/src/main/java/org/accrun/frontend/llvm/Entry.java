package org.accrun.frontend.llvm;

import java.util.Map;

/** What a module is a list of. */
sealed interface Entry permits Symbol, Entry.Line {
    void print(StringBuilder out);

    /** With each name of a symbol or a comdat that is a key replaced by its value. */
    Entry renamed(Map<String, String> names);

    /** All that is no symbol: a type, a comdat, a group of attributes, metadata, the target. */
    record Line(String text) implements Entry {
        @Override
        public void print(StringBuilder out) {
            out.append(text).append('\n');
        }

        @Override
        public Entry renamed(Map<String, String> names) {
            return new Line(Names.replace(text, names));
        }
    }
}
