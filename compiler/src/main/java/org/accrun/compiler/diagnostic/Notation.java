package org.accrun.compiler.diagnostic;

import java.util.Locale;
import java.util.Set;

/** How a language writes what messages quote. */
public enum Notation {
    C("#pragma acc", "."),
    FORTRAN("!$acc", "%");

    private static final Set<String> SOURCES =
            Set.of("f", "for", "ftn", "fpp", "f77", "f90", "f95", "f03", "f08", "f18");
    private static final Set<String> INCLUDED = Set.of("fh", "fi", "inc", "h90");

    private final String sentinel;
    private final String selector;

    Notation(String sentinel, String selector) {
        this.sentinel = sentinel;
        this.selector = selector;
    }

    public static boolean isFortranSource(String file) {
        return SOURCES.contains(extension(file));
    }

    private static String extension(String file) {
        return file.contains(".") ? file.substring(file.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT) : "";
    }

    public static Notation of(String file) {
        return isFortranSource(file) || INCLUDED.contains(extension(file)) ? FORTRAN : C;
    }

    public static Notation of(Position position) {
        return of(position.file());
    }

    /** Such as {@code !$acc loop seq}. */
    public String directive(String words) {
        return sentinel + " " + words;
    }

    /** A text that quotes directives as C writes them, with this language's. */
    public String respell(String text) {
        return text.replace(C.sentinel, sentinel);
    }

    public String member(String object, String member) {
        return object + selector + member;
    }

    /** Whether a name in either language is that of a part of an object. */
    public static boolean isMember(String name) {
        return name.contains(C.selector) || name.contains("->") || name.contains(FORTRAN.selector);
    }

    /** A section of so many elements from the first on, for a remedy. */
    public String leading(String array, String count) {
        return this == C ? array + "[0:" + count + "]" : array + "(1:" + count + ")";
    }
}
