package org.accrun.compiler.ir.text;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;
import org.jspecify.annotations.Nullable;

/** The vocabulary that the printer and the parser share. */
final class Vocabulary {
    private static final Map<String, Type> TYPES = new HashMap<>();
    private static final Map<String, Enum<?>> OPERATIONS = new HashMap<>();

    static {
        for (Type type : Type.values()) {
            TYPES.put(of(type), type);
        }
        for (Enum<?>[] group : new Enum<?>[][] {
            BinaryOp.values(), CompareOp.values(), ConvertOp.values(), MathFunction.values(), Expr.Question.values()
        }) {
            for (Enum<?> operation : group) {
                OPERATIONS.put(of(operation), operation);
            }
        }
    }

    private Vocabulary() {}

    static String of(Enum<?> constant) {
        if (constant instanceof ConvertOp op) {
            return switch (op) {
                case TRUNCATE -> "narrow";
                case SIGN_EXTEND -> "sext";
                case ZERO_EXTEND -> "zext";
                case FLOAT_TO_SIGNED -> "ftos";
                case FLOAT_TO_UNSIGNED -> "ftou";
                case SIGNED_TO_FLOAT -> "stof";
                case UNSIGNED_TO_FLOAT -> "utof";
                case FLOAT_RESIZE -> "resize";
                case REINTERPRET -> "bits";
            };
        }
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static @Nullable Type type(String word) {
        return TYPES.get(word);
    }

    /** The operator, conversion, function or question that is called by this word. */
    static @Nullable Enum<?> operation(String word) {
        return OPERATIONS.get(word);
    }

    /** Whether a variable of this name needs its number to be told from a keyword. */
    static boolean isReserved(String word) {
        return switch (word) {
            case "if",
                    "else",
                    "block",
                    "loop",
                    "for",
                    "break",
                    "continue",
                    "call",
                    "return",
                    "print",
                    "trap",
                    "reduction",
                    "barrier",
                    "atomic",
                    "compare_exchange",
                    "allocate",
                    "shuffle",
                    "true",
                    "false",
                    "array" -> true;
            default -> TYPES.containsKey(word);
        };
    }

    static boolean startsWord(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static boolean continuesWord(char c) {
        return startsWord(c) || isDigit(c);
    }

    static boolean isWord(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!continuesWord(text.charAt(i))) {
                return false;
            }
        }
        return !text.isEmpty() && startsWord(text.charAt(0));
    }

    /** The type of a bare literal where nothing suggests another. */
    static Type usualType(Type type) {
        return type.isFloat() ? Type.F64 : Type.I32;
    }
}
