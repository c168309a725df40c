package org.accrun.frontend.fortran;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The flags that gfortran, nvfortran and flang have for Fortran alone. Among a command's flags they are kept in flang's spelling. */
public final class FortranFlags {
    /** Has {@code do concurrent} run on the device. */
    public static final String STDPAR = "-stdpar";

    private static final Pattern OWN = Pattern.compile(
            "-(J.+|(no)?cpp|stdpar|f(free-form|fixed-form|fixed-line-length=\\w+|default-(real|double|integer)-8|implicit-none|convert=.*|backslash"
                    + "|no-(automatic|underscoring|realloc-lhs)|d-lines-as-(code|comments)|stack-arrays))");

    private static final Pattern IDLE = Pattern.compile(
            "-(f(free-line-length.*|allow-(argument-mismatch|invalid-boz)|(no-)?(backtrace|range-check|protect-parens|frontend-\\w+|second-underscore|sign-zero|cray-pointer|dollar-ok)"
                    + "|recursive|automatic|underscoring|realloc-lhs|no-(backslash|stack-arrays|implicit-none)|preprocessed|max-(stack-var-size|array-constructor)=.*|fpe-summary=.*|dec.*|external-blas|aggressive-.*)"
                    + "|std=(f\\d+|legacy|gnu)|static-libgfortran|lgfortran|r4|i4|s(real|integer)32|e[mf]+|pgf90libs|fortranlibs"
                    + "|M(backslash|recursive|reentrant|standard|nomain|allocatable=03|nosave|nodclchk|nor8|noi8|contiguous))");

    private static final Map<String, List<String>> SPELLINGS = spellings();

    private FortranFlags() {}

    private static Map<String, List<String>> spellings() {
        Map<String, List<String>> spellings = new HashMap<>();
        """
        -r8 -Mr8 -sreal64 : -fdefault-real-8 -fdefault-double-8
        -i8 -Mi8 -sinteger64 : -fdefault-integer-8
        -Mpreprocess -fpp -eZ -eT -eF : -cpp
        -Mfree -Mfreeform -free : -ffree-form
        -Mfixed -Mnofree -Mnofreeform -fixed : -ffixed-form
        -Mextend : -ffixed-line-length=132
        -Mdclchk : -fimplicit-none
        -byteswapio -Mbyteswapio : -fconvert=big-endian
        -Mnobackslash : -fbackslash
        -Msave : -fno-automatic
        -Mallocatable=95 : -fno-realloc-lhs
        -Mdlines : -fd-lines-as-code""".lines().map(line -> line.split(" : ", -1)).forEach(sides -> {
            for (String flag : sides[0].split(" ", -1)) {
                spellings.put(flag, List.of(sides[1].split(" ", -1)));
            }
        });
        return spellings;
    }

    /** Whether clang must not see it. */
    public static boolean isOwn(String flag) {
        return OWN.matcher(flag).matches();
    }

    /** What stands for a flag, joined to its value, if it is one of these. That may be nothing. */
    public static Optional<List<String>> translate(String flag) {
        String spelled = flag.replaceFirst("^-module(-dir)?", "-J")
                .replaceFirst("^-ffixed-line-length-", "-ffixed-line-length=")
                .replaceFirst("^-stdpar=.*", STDPAR);
        if (isOwn(spelled)) {
            return Optional.of(List.of(spelled));
        }
        return IDLE.matcher(flag).matches() ? Optional.of(List.of()) : Optional.ofNullable(SPELLINGS.get(flag));
    }
}
