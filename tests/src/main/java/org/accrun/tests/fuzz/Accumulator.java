package org.accrun.tests.fuzz;

import java.util.ArrayList;
import java.util.List;

/**
 * A variable that some loops only accumulate into.
 *
 * @param length its elements, or 0 for a scalar
 */
record Accumulator(String name, CType type, String operator, int length) {
    static Accumulator random(Dice dice, boolean mayBeArray) {
        CType type = dice.type();
        List<String> operators = new ArrayList<>(List.of("+", "+", "+", "max", "min"));
        if (!type.isFloat()) {
            operators.addAll(List.of("&", "|", "^", "&&", "||"));
        }
        if (type.wraps()) {
            operators.add("*");
        }
        return new Accumulator(
                dice.name("r"), type, dice.pick(operators), mayBeArray && dice.chance(15) ? dice.between(2, 9) : 0);
    }

    String declaration(Dice dice) {
        int start = dice.between(0, isLogical() ? 1 : 15);
        return type.text + " " + name + (length == 0 ? " = " + start : "[" + length + "] = {" + start + "}") + ";\n";
    }

    private boolean isLogical() {
        return operator.equals("&&") || operator.equals("||");
    }

    String clause() {
        return " reduction(" + operator + ":" + name + ")";
    }

    String update(Dice dice, Value term, Value subscript) {
        String target = length == 0 ? name : name + "[" + subscript.below(Integer.toString(length)) + "]";
        String value = (type == CType.LONG ? term.integer().atMost(1e9) : term)
                .cast(type)
                .text();
        return switch (operator) {
            case "max", "min" -> {
                String order = operator.equals("max") ? ">" : "<";
                String call = type.isFloat()
                        ? "%1$s = f" + operator + (type == CType.FLOAT ? "f" : "") + "(%1$s, %2$s);\n"
                        : "%1$s = %1$s %3$s %2$s ? %1$s : %2$s;\n";
                yield dice.pick(call, "if (%2$s %3$s %1$s) %1$s = %2$s;\n").formatted(target, value, order);
            }
            case "&&", "||" ->
                "%s = %1$s %s %s %s 7;\n".formatted(target, operator, value, operator.equals("&&") ? "!=" : "==");
            case "*" -> target + " *= " + value + " | 1;\n";
            default -> dice.pick("%s %s= %s;\n", "%s = %1$s %s %s;\n").formatted(target, operator, value);
        };
    }

    /** A scalar's value after its loops. */
    Value result() {
        return new Value(name, type, type == CType.INT || type.isFloat() ? type.capacity() - 1 : type.limit);
    }

    String digest() {
        return length == 0 ? "digest(" + name + ");\n" : "DIGEST(%s[0], %d, sizeof *%1$s);\n".formatted(name, length);
    }
}
