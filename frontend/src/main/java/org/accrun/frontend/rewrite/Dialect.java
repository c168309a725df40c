package org.accrun.frontend.rewrite;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** How generated code asks clang about types. Each answer is a constant expression that does not evaluate its operand. */
enum Dialect {
    C,
    CPP;

    static final int SIGNED = 0;
    static final int UNSIGNED = 256;
    static final int FLOATING = 512;
    static final int BOOLEAN = 768;
    static final int COMPLEX = 1024;

    /** The declarations that generated code needs. */
    String prelude() {
        return this == C
                ? resource("markers.h")
                : "extern \"C\" {\n" + resource("markers.h") + "}\n" + resource("templates.hpp");
    }

    private static String resource(String name) {
        try (InputStream in = Dialect.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String typeOf(String value) {
        return "__typeof__(" + value + ")";
    }

    static String sizeOf(String value) {
        return "(long) sizeof(" + value + ")";
    }

    static String choose(String condition, String then, String otherwise) {
        return "__builtin_choose_expr(" + condition + ", " + then + ", " + otherwise + ")";
    }

    static String isComplex(String value) {
        return "(__builtin_classify_type(" + value + ") == 9)";
    }

    static String isPointerOrArray(String value) {
        return "(__builtin_classify_type(" + value + ") == 5)";
    }

    String isStruct(String value) {
        return this == CPP ? "__is_class(" + typeOf(value) + ")" : "(__builtin_classify_type(" + value + ") == 12)";
    }

    String isPointer(String value) {
        return this == CPP
                ? "__is_pointer(" + typeOf(value) + ")"
                : "(" + isPointerOrArray(value) + " & " + keepsTypeWhenRead(value) + ")";
    }

    String isArray(String value) {
        return this == CPP
                ? "__is_array(" + typeOf(value) + ")"
                : "(" + isPointerOrArray(value) + " & !" + keepsTypeWhenRead(value) + ")";
    }

    private static String keepsTypeWhenRead(String value) {
        return sameType(typeOf(value), typeOf("((void) 0, " + value + ")"));
    }

    private static String sameType(String a, String b) {
        return "__builtin_types_compatible_p(" + a + ", " + b + ")";
    }

    /** For something that has elements: whether it is an object with {@code operator[]}. */
    String isContainer(String value) {
        return this == CPP ? "__is_class(__remove_reference_t(decltype(" + value + ")))" : "0";
    }

    /** The size of something that has elements, or 0 for a container, {@code extern a[]}, and in C a variable-length array. */
    String sizeIfFixed(String value) {
        String element = typeOf(value + "[0]");
        String unknown = this == CPP
                ? "(" + isArray(value) + " & !__is_complete_type(" + typeOf(value) + ")) | " + isContainer(value)
                : sameType(typeOf(value), element + "[1]") + " & " + sameType(typeOf(value), element + "[2]");
        return "((" + unknown + ") ? 0 : " + sizeOf(choose(unknown, "0", value)) + ")";
    }

    /** The size of a number, or of one part of a complex one, plus its class; 0 for any other type. */
    String numberCode(String value) {
        if (this == CPP) {
            return "(int) __accrun_element<__remove_cv(" + typeOf(value) + ")>::code";
        }
        StringBuilder code = new StringBuilder("__extension__ _Generic(" + value + ", _Bool: " + (BOOLEAN + 1));
        code.append(", char: ((char) -1 < 0 ? ")
                .append(SIGNED + 1)
                .append(" : ")
                .append(UNSIGNED + 1)
                .append(')');
        for (String integer : List.of("char", "short", "int", "long", "long long")) {
            code.append(", signed ")
                    .append(integer)
                    .append(": ")
                    .append(SIGNED)
                    .append(" + sizeof(")
                    .append(integer);
            code.append("), unsigned ")
                    .append(integer)
                    .append(": ")
                    .append(UNSIGNED)
                    .append(" + sizeof(")
                    .append(integer)
                    .append(')');
        }
        for (String real : List.of("float", "double", "long double")) {
            code.append(", ")
                    .append(real)
                    .append(": ")
                    .append(FLOATING)
                    .append(" + sizeof(")
                    .append(real);
            code.append("), ")
                    .append(real)
                    .append(" _Complex: ")
                    .append(COMPLEX)
                    .append(" + sizeof(")
                    .append(real)
                    .append(')');
        }
        return "(int) (" + code + ", default: 0))";
    }
}
