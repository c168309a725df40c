package org.accrun.compiler.interpret;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.accrun.compiler.ir.MathFunction;

/** libm on the JVM: it finds each function where {@link MathFunction} says, and defines those of accrun's own. Emitted bytecode calls it too. */
public final class Libm {
    /** Each is linked when first needed, which for C's takes a cold JVM tens of milliseconds. Threads may race for one. */
    private static final Map<MathFunction, MethodHandle> HANDLES = new ConcurrentHashMap<>();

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

    public static double remainder(double x, double y) {
        return Math.IEEEremainder(x, y);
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

    /** Links an {@code invokedynamic} of emitted bytecode, which has the name of a {@link MathFunction}. */
    public static CallSite link(MethodHandles.Lookup caller, String name, MethodType type) {
        return new ConstantCallSite(handle(MathFunction.valueOf(name)));
    }

    /** Any function but an operator. One with a single operand ignores {@code y}. */
    static double apply(MathFunction function, double x, double y) {
        try {
            return function.arity() == 1
                    ? (double) handle(function).invokeExact(x)
                    : (double) handle(function).invokeExact(x, y);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static MethodHandle handle(MathFunction function) {
        MethodHandle handle = HANDLES.get(function);
        if (handle == null) {
            handle = find(function);
            HANDLES.put(function, handle);
        }
        return handle;
    }

    private static MethodHandle find(MathFunction function) {
        MethodType type = MethodType.methodType(double.class, Collections.nCopies(function.arity(), double.class));
        try {
            return switch (function.source()) {
                case JAVA -> MethodHandles.lookup().findStatic(Math.class, function.word(), type);
                case OWN -> MethodHandles.lookup().findStatic(Libm.class, function.word(), type);
                case C -> inC(function);
                case OPERATOR -> throw new IllegalArgumentException(function + " is an operator");
            };
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle inC(MathFunction function) {
        MemoryLayout[] operands = new MemoryLayout[function.arity()];
        Arrays.fill(operands, ValueLayout.JAVA_DOUBLE);
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(function.word()),
                FunctionDescriptor.of(ValueLayout.JAVA_DOUBLE, operands),
                Linker.Option.critical(false));
    }
}
