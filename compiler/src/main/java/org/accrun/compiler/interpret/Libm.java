package org.accrun.compiler.interpret;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** The functions of C's libm that {@link Math} lacks or defines otherwise. Emitted bytecode calls them by name. */
public final class Libm {
    private Libm() {}

    public static double fmin(double a, double b) {
        return b < a || Double.isNaN(a) ? b : a;
    }

    public static double fmax(double a, double b) {
        return b > a || Double.isNaN(a) ? b : a;
    }

    public static float fmin(float a, float b) {
        return b < a || Float.isNaN(a) ? b : a;
    }

    public static float fmax(float a, float b) {
        return b > a || Float.isNaN(a) ? b : a;
    }

    public static double fmod(double x, double y) {
        return x % y;
    }

    public static double trunc(double x) {
        return Math.copySign(Math.floor(Math.abs(x)), x);
    }

    /** Halves go away from zero. */
    public static double round(double x) {
        return trunc(x + Math.copySign(Math.nextDown(0.5), x));
    }

    public static double pow(double x, double y) {
        return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : Math.pow(x, y);
    }

    public static double exp2(double x) {
        return call(Native.EXP2, x);
    }

    public static double log2(double x) {
        return call(Native.LOG2, x);
    }

    public static double asinh(double x) {
        return call(Native.ASINH, x);
    }

    public static double acosh(double x) {
        return call(Native.ACOSH, x);
    }

    public static double atanh(double x) {
        return call(Native.ATANH, x);
    }

    public static double erf(double x) {
        return call(Native.ERF, x);
    }

    public static double erfc(double x) {
        return call(Native.ERFC, x);
    }

    public static double tgamma(double x) {
        return call(Native.TGAMMA, x);
    }

    public static double lgamma(double x) {
        return call(Native.LGAMMA, x);
    }

    private static double call(MethodHandle function, double x) {
        try {
            return (double) function.invokeExact(x);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Linked when first needed, which takes a cold JVM tens of milliseconds. */
    private static final class Native {
        static final MethodHandle EXP2 = link("exp2");
        static final MethodHandle LOG2 = link("log2");
        static final MethodHandle ASINH = link("asinh");
        static final MethodHandle ACOSH = link("acosh");
        static final MethodHandle ATANH = link("atanh");
        static final MethodHandle ERF = link("erf");
        static final MethodHandle ERFC = link("erfc");
        static final MethodHandle TGAMMA = link("tgamma");
        static final MethodHandle LGAMMA = link("lgamma");

        @SuppressWarnings("restricted")
        private static MethodHandle link(String name) {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(
                    linker.defaultLookup().findOrThrow(name),
                    FunctionDescriptor.of(ValueLayout.JAVA_DOUBLE, ValueLayout.JAVA_DOUBLE),
                    Linker.Option.critical(false));
        }
    }
}
