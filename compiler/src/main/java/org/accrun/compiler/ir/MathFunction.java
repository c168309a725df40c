package org.accrun.compiler.ir;

import static org.accrun.compiler.ir.MathFunction.Accuracy.*;
import static org.accrun.compiler.ir.MathFunction.Source.*;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Functions that every device supplies. Operands and result have one type. The floating ones mean what their namesakes
 * in libm do; the rest of libm is written in terms of these.
 *
 * <p>The lifter, the IR's text, the verifier, the evaluator and the emitters all read this table. So a function that C,
 * CUDA and OpenCL have under one name is added by one line here.
 */
public enum MathFunction {
    FNEG(1, EXACT, OPERATOR),
    FABS(1, EXACT, OPERATOR),
    COPYSIGN(2, EXACT, OPERATOR),
    SQRT(1, ROUNDED, JAVA),
    CBRT(1, ROUNDED, JAVA),
    FMA(3, ROUNDED, OPERATOR),
    FMOD(2, EXACT, OWN),
    REMAINDER(2, EXACT, OWN),
    FLOOR(1, EXACT, JAVA),
    CEIL(1, EXACT, JAVA),
    TRUNC(1, EXACT, OWN),
    ROUND(1, EXACT, OWN),
    RINT(1, EXACT, JAVA, "nearbyint", "roundeven"),
    EXP(1, ROUNDED, JAVA),
    EXP2(1, ROUNDED, C),
    EXPM1(1, ROUNDED, JAVA),
    LOG(1, ROUNDED, JAVA),
    LOG2(1, ROUNDED, C),
    LOG10(1, ROUNDED, JAVA),
    LOG1P(1, ROUNDED, JAVA),
    POW(2, ROUNDED, OWN),
    HYPOT(2, ROUNDED, JAVA),
    SIN(1, ROUNDED, JAVA),
    COS(1, ROUNDED, JAVA),
    TAN(1, ROUNDED, JAVA),
    ASIN(1, ROUNDED, JAVA),
    ACOS(1, ROUNDED, JAVA),
    ATAN(1, ROUNDED, JAVA),
    ATAN2(2, ROUNDED, JAVA),
    SINH(1, ROUNDED, JAVA),
    COSH(1, ROUNDED, JAVA),
    TANH(1, ROUNDED, JAVA),
    ASINH(1, ROUNDED, C),
    ACOSH(1, ROUNDED, C),
    ATANH(1, ROUNDED, C),
    ERF(1, ROUNDED, C),
    ERFC(1, ROUNDED, C),
    TGAMMA(1, ROUNDED, C),
    LGAMMA(1, ROUNDED, C),
    /** Of an I32 or I64. */
    POPULATION_COUNT(1, INTEGER, OPERATOR),
    /** Of an I32 or I64; the width for zero. */
    LEADING_ZEROS(1, INTEGER, OPERATOR);

    enum Accuracy {
        INTEGER,
        EXACT,
        ROUNDED
    }

    /** Where the JVM finds a function. All but an operator are computed in {@code double}. */
    public enum Source {
        /** The evaluator and the emitter of bytecode each spell it out. */
        OPERATOR,
        /** The method of that name in {@link Math}. */
        JAVA,
        /** The one in accrun's {@code Libm}, where Java defines it otherwise or lacks it. */
        OWN,
        /** The host's C library. */
        C
    }

    private static final Map<String, MathFunction> LIBM = byName();

    private final int arity;
    private final Accuracy accuracy;
    private final Source source;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<String> aliases;

    MathFunction(int arity, Accuracy accuracy, Source source, String... aliases) {
        this.arity = arity;
        this.accuracy = accuracy;
        this.source = source;
        this.aliases = List.of(aliases);
    }

    private static Map<String, MathFunction> byName() {
        Map<String, MathFunction> functions = new HashMap<>();
        for (MathFunction function : EnumSet.complementOf(EnumSet.of(FNEG))) {
            if (!function.isOnIntegers()) {
                functions.put(function.word(), function);
                for (String alias : function.aliases) {
                    functions.put(alias, function);
                }
            }
        }
        return functions;
    }

    /** The function that libm has under this name for {@code double}. */
    public static @Nullable MathFunction ofLibm(String name) {
        return LIBM.get(name);
    }

    /** Whether the name is that of one of these in libm, for {@code double}, {@code float} or {@code long double}. */
    public static boolean isInLibm(String name) {
        return LIBM.containsKey(name)
                || ((name.endsWith("f") || name.endsWith("l"))
                        && LIBM.containsKey(name.substring(0, name.length() - 1)));
    }

    /** Its name in the IR's text, and in libm for {@code double}. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public int arity() {
        return arity;
    }

    public boolean isOnIntegers() {
        return accuracy == INTEGER;
    }

    /** Whether its result is rounded, so that devices may differ in the last places. */
    public boolean rounds() {
        return accuracy == ROUNDED;
    }

    public Source source() {
        return source;
    }
}
