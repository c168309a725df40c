package org.accrun;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.graalvm.polyglot.Value;
import org.jspecify.annotations.Nullable;

/** Leads each method of an interface to its function. The language decides which types fit. */
final class Binding implements InvocationHandler {
    private static final String BIND = "<bind>";
    private static final Object[] NO_ARGUMENTS = {};

    private final Class<?> api;
    private final Map<Method, Value> functions = new HashMap<>();
    private final Map<Method, MethodHandle> defaults = new HashMap<>();

    Binding(Value program, Class<?> api) {
        this.api = api;
        if (!program.canInvokeMember(BIND)) {
            throw new IllegalArgumentException(program + " is not what evaluating a source of openacc gives");
        }
        Set<String> problems = new TreeSet<>();
        for (Method method : api.getMethods()) {
            if (method.isDefault()) {
                defaults.put(method, bodyOf(method));
            } else if (Modifier.isAbstract(method.getModifiers()) && !isObjects(method)) {
                Value function = program.invokeMember(
                        BIND,
                        method.getName(),
                        MethodType.methodType(method.getReturnType(), method.getParameterTypes()));
                if (function.isString()) {
                    problems.add(method.getName() + ": " + function.asString());
                }
                functions.put(method, function);
            }
        }
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(
                    api.getSimpleName() + " cannot be bound to " + program + "\n  " + String.join("\n  ", problems));
        }
    }

    /** {@link InvocationHandler#invokeDefault} would refuse an interface that is not public. */
    private static MethodHandle bodyOf(Method method) {
        Class<?> owner = method.getDeclaringClass();
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                    .unreflectSpecial(method, owner)
                    .asFixedArity()
                    .asSpreader(Object[].class, method.getParameterCount());
        } catch (IllegalAccessException e) {
            throw new IllegalArgumentException(
                    "open the package of " + owner.getName() + " for its default methods", e);
        }
    }

    private static boolean isObjects(Method method) {
        return switch (method.getName()) {
            case "toString", "hashCode" -> method.getParameterCount() == 0;
            case "equals" -> method.getParameterCount() == 1 && method.getParameterTypes()[0] == Object.class;
            default -> false;
        };
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) throws Throwable {
        Object[] arguments = given == null ? NO_ARGUMENTS : given;
        if (functions.get(method) instanceof Value function) {
            return convert(function.execute(arguments), method.getReturnType());
        }
        if (defaults.get(method) instanceof MethodHandle body) {
            return body.invoke(proxy, arguments);
        }
        return switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            default -> api.getName() + " in C";
        };
    }

    /** The casts leave an unsigned result with its bits. */
    private static @Nullable Object convert(Value result, Class<?> type) {
        return switch (type.getName()) {
            case "void" -> null;
            case "boolean" -> result.asBoolean();
            case "byte" -> (byte) result.asLong();
            case "short" -> (short) result.asLong();
            case "char" -> (char) result.asLong();
            case "int" -> (int) result.asLong();
            case "long" -> result.asLong();
            case "float" -> result.asFloat();
            case "double" -> result.asDouble();
            default -> result.asHostObject();
        };
    }
}
