package org.accrun.language.calls;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.accrun.frontend.exports.CType;
import org.accrun.frontend.exports.CType.Kind;
import org.accrun.frontend.exports.ExportedFunction;
import org.jspecify.annotations.Nullable;

/** Which Java types stand for a C type. */
final class JavaTypes {
    private static final Map<Class<?>, Class<?>> BUFFERS = Map.of(
            char.class, CharBuffer.class,
            short.class, ShortBuffer.class,
            int.class, IntBuffer.class,
            long.class, LongBuffer.class,
            float.class, FloatBuffer.class,
            double.class, DoubleBuffer.class);

    private JavaTypes() {}

    /** Empty for a type that cannot be passed. */
    static List<Class<?>> forParameter(CType type) {
        if (!type.pointer()) {
            return primitives(type.kind());
        }
        List<Class<?>> types = new ArrayList<>();
        for (Kind element : type.kind() == Kind.VOID ? List.of(Kind.values()) : List.of(type.kind())) {
            for (Class<?> primitive : element == Kind.VOID ? List.<Class<?>>of() : primitives(element)) {
                types.add(primitive.arrayType());
                types.add(BUFFERS.getOrDefault(primitive, ByteBuffer.class));
            }
        }
        if (type.kind() == Kind.BOOL) {
            types.add(byte[].class);
        }
        types.add(ByteBuffer.class);
        types.add(MemorySegment.class);
        if (type.kind() == Kind.I8 && type.constant()) {
            types.add(String.class);
        }
        return types.stream().distinct().toList();
    }

    static List<Class<?>> forResult(CType type) {
        return type.pointer() ? List.of(MemorySegment.class) : primitives(type.kind());
    }

    private static List<Class<?>> primitives(Kind kind) {
        return switch (kind) {
            case VOID -> List.of(void.class);
            case BOOL -> List.of(boolean.class);
            case I8, U8 -> List.of(byte.class);
            case I16 -> List.of(short.class);
            case U16 -> List.of(short.class, char.class);
            case I32, U32 -> List.of(int.class);
            case I64, U64 -> List.of(long.class);
            case F32 -> List.of(float.class);
            case F64 -> List.of(double.class);
            case OTHER -> List.of();
        };
    }

    /** Why no Java code can call the function, or null. */
    static @Nullable String obstacle(ExportedFunction function) {
        List<CType> types = new ArrayList<>(function.parameters());
        types.add(function.result());
        for (CType type : types) {
            if (type.spelling().equals("...")) {
                return "it takes a variable number of arguments; wrap it in a function with fixed ones";
            }
            if (forResult(type).isEmpty()) {
                return "'" + type + "' cannot be passed by value; pass it through a pointer";
            }
        }
        return null;
    }

    /** Why a method of this type cannot stand for the function, or null. */
    static @Nullable String mismatch(ExportedFunction function, MethodType method) {
        if (obstacle(function) instanceof String obstacle) {
            return obstacle;
        }
        List<CType> parameters = function.parameters();
        if (parameters.size() != method.parameterCount()) {
            return "the method has " + method.parameterCount() + " parameters, and the function " + parameters.size();
        }
        for (int i = 0; i < parameters.size(); i++) {
            List<Class<?>> allowed = forParameter(parameters.get(i));
            if (!allowed.contains(method.parameterType(i))) {
                return "parameter " + (i + 1) + " is " + method.parameterType(i).getSimpleName() + ", but '"
                        + parameters.get(i) + "' takes " + names(allowed);
            }
        }
        List<Class<?>> allowed = forResult(function.result());
        return allowed.contains(method.returnType())
                ? null
                : "the result is " + method.returnType().getSimpleName() + ", but '" + function.result() + "' gives "
                        + names(allowed);
    }

    static String names(List<Class<?>> types) {
        return types.stream()
                .map(Class::getSimpleName)
                .collect(Collectors.joining(", "))
                .replaceFirst(", (?=[^,]*$)", " or ");
    }
}
