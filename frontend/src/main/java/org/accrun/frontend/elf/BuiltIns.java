package org.accrun.frontend.elf;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The symbols that the runtime and the C++ library define. A prefix would not
 * do for OpenACC's, since programs have their own {@code acc_}, for acceleration.
 */
public final class BuiltIns {
    private static final Pattern ROUTINE = Pattern.compile("\\b((?:acc|omp)_\\w+)\\(");
    private static final Pattern LIBRARY = Pattern.compile(
            "(__(accrun|kmpc_|cxa_|gxx_|atomic_|dynamic_cast|dso_handle|clang_call_terminate)|_Unwind_).*"
                    // Whatever is in the namespaces std and __cxxabiv1, the types of the language, and new and delete.
                    + "|_Z(T[VISTC]|GV|T[hv][\\dn_]+)?Z?N?[rVKRO]*(S[tabsiod]|10__cxxabiv1|9__gnu_cxx).*|_ZT[IS]P?K?([a-z]|D.)|_Z(n[wa]|d[la]).*");

    private static final Set<String> ROUTINES = Stream.of("openacc.h", "acc_prof.h", "omp.h")
            .flatMap(header -> ROUTINE.matcher(read(header)).results())
            .map(routine -> routine.group(1))
            .collect(Collectors.toSet());

    private BuiltIns() {}

    private static String read(String header) {
        try (InputStream in = BuiltIns.class.getResourceAsStream("/org/accrun/frontend/include/" + header)) {
            return new String(Objects.requireNonNull(in, header).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether it is a routine of OpenACC or OpenMP. */
    public static boolean isRoutine(String symbol) {
        return ROUTINES.contains(symbol);
    }

    /** Those that a linked file leads to the runtime. */
    public static List<String> openAccRoutines() {
        return ROUTINES.stream()
                .filter(name -> name.startsWith("acc_") && !name.equals("acc_register_library"))
                .sorted()
                .toList();
    }

    public static boolean has(String symbol) {
        return isRoutine(symbol) || LIBRARY.matcher(symbol).matches();
    }
}
