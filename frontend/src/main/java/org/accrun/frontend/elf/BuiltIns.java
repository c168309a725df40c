package org.accrun.frontend.elf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The symbols that the runtime, Sulong and its libc++ define, of which the system's linker must not hear. A prefix would not
 * do for OpenACC's, since programs have their own {@code acc_}, for acceleration.
 */
public final class BuiltIns {
    private static final Pattern ROUTINE = Pattern.compile("\\b((?:acc|omp)_\\w+)\\(");
    private static final Pattern LIBRARY = Pattern.compile(
            "(__(accrun|kmpc_|cxa_|gxx_|atomic_|dynamic_cast|dso_handle)|_Unwind_|polyglot_).*"
                    // Whatever is in the namespaces std and __cxxabiv1, the types of the language, and new and delete.
                    + "|_Z(T[VISTC]|GV|T[hv][\\dn_]+)?Z?N?[rVKRO]*(S[tabsiod]|10__cxxabiv1).*|_ZT[IS]P?K?([a-z]|D.)|_Z(n[wa]|d[la]).*");

    private final Set<String> routines = new HashSet<>();

    /** {@code headers} is the directory of accrun's own. */
    public BuiltIns(Path headers) throws IOException {
        for (String header : List.of("openacc.h", "acc_prof.h", "omp.h")) {
            Matcher routine = ROUTINE.matcher(Files.readString(headers.resolve(header)));
            while (routine.find()) {
                routines.add(routine.group(1));
            }
        }
    }

    boolean has(String symbol) {
        return routines.contains(symbol) || LIBRARY.matcher(symbol).matches();
    }
}
