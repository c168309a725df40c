package org.accrun.backend.tornado;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object or class of the SDK, which is absent when this module is compiled. Its methods are called by name. */
final class Reflected {
    private final Class<?> type;
    private final @Nullable Object object;

    /** A name is always called with arguments of the same types. */
    private final Map<String, Method> methods = new ConcurrentHashMap<>();

    private Reflected(Class<?> type, @Nullable Object object) {
        this.type = type;
        this.object = object;
    }

    static Reflected statics(Class<?> type) {
        return new Reflected(type, null);
    }

    static Reflected of(Object object) {
        return new Reflected(object.getClass(), object);
    }

    Reflected constant(String name) {
        try {
            return of(type.getField(name).get(null));
        } catch (ReflectiveOperationException e) {
            throw unchecked(e);
        }
    }

    Reflected create(@Nullable Object... arguments) {
        Object[] plain = unwrap(arguments);
        try {
            return of(((Constructor<?>) choose(Arrays.stream(type.getConstructors()), "a constructor", plain))
                    .newInstance(plain));
        } catch (ReflectiveOperationException e) {
            throw unchecked(e);
        }
    }

    @Nullable
    Object call(String name, @Nullable Object... arguments) {
        Object[] plain = unwrap(arguments);
        Method method = methods.get(name);
        if (method == null) {
            method = find(name, plain);
            methods.put(name, method);
        }
        try {
            return method.invoke(object, plain);
        } catch (ReflectiveOperationException e) {
            throw unchecked(e);
        }
    }

    Reflected get(String name, @Nullable Object... arguments) {
        return of(value(Object.class, name, arguments));
    }

    long number(String name, @Nullable Object... arguments) {
        return value(Number.class, name, arguments).longValue();
    }

    <T> T value(Class<T> result, String name, @Nullable Object... arguments) {
        return result.cast(Objects.requireNonNull(call(name, arguments), name));
    }

    private Method find(String name, Object[] arguments) {
        Stream<Method> all = Stream.concat(Arrays.stream(type.getMethods()), Arrays.stream(type.getDeclaredMethods()));
        Method method = (Method) choose(all.filter(m -> m.getName().equals(name)), name, arguments);
        method.setAccessible(true);
        return method;
    }

    private Executable choose(Stream<? extends Executable> candidates, String name, Object[] arguments) {
        return candidates
                .filter(candidate -> accepts(candidate.getParameterTypes(), arguments))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(type.getName() + " lacks " + name));
    }

    private static boolean accepts(Class<?>[] parameters, Object[] arguments) {
        return parameters.length == arguments.length
                && IntStream.range(0, arguments.length)
                        .allMatch(i -> arguments[i] == null
                                ? !parameters[i].isPrimitive()
                                : MethodType.methodType(parameters[i])
                                        .wrap()
                                        .returnType()
                                        .isInstance(arguments[i]));
    }

    private static Object[] unwrap(@Nullable Object[] arguments) {
        Object[] plain = new Object[arguments.length];
        for (int i = 0; i < arguments.length; i++) {
            plain[i] = arguments[i] instanceof Reflected wrapper ? wrapper.object : arguments[i];
        }
        return plain;
    }

    private static RuntimeException unchecked(ReflectiveOperationException e) {
        return new IllegalStateException(
                "TornadoVM failed: " + rootCause(e), e instanceof InvocationTargetException ? e.getCause() : e);
    }

    static String rootCause(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? Objects.toString(failure.getMessage(), failure.toString()) : rootCause(cause);
    }
}
