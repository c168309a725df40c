package org.accrun.tests.fuzz;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Random expressions without side effects. */
final class Expressions {
    private final Dice dice;
    private final int rank;

    Expressions(Dice dice, int rank) {
        this.dice = dice;
        this.rank = rank;
    }

    Value any(Scope scope) {
        return value(scope, dice.between(0, 2));
    }

    String fitting(Scope scope, CType type) {
        return any(scope).fitting(type).text();
    }

    String condition(Scope scope) {
        return comparison(scope, 1).text();
    }

    private Value value(Scope scope, int depth) {
        Value value = depth == 0
                ? leaf(scope)
                : switch (dice.wild(100) ? dice.between(0, 11) : dice.pick(List.of(5, 7, 7, 7, 7, 7))) {
                    case 0 ->
                        bitwise(
                                value(scope, depth - 1).integer(),
                                value(scope, depth - 1).integer());
                    case 1 ->
                        shift(value(scope, depth - 1).integer(), leaf(scope).integer());
                    case 2 ->
                        division(value(scope, depth - 1).integer(), leaf(scope).integer());
                    case 3 -> comparison(scope, depth - 1);
                    case 4 -> value(scope, depth - 1).cast(dice.type());
                    case 5 -> choice(comparison(scope, 0), value(scope, depth - 1), leaf(scope));
                    case 6 -> function(value(scope, depth - 1));
                    default ->
                        arithmetic(dice.pick("+", "+", "-", "*"), value(scope, depth - 1), value(scope, depth - 1));
                };
        boolean plain = value.type() == CType.INT;
        return new Value(
                dice.part(value.text(), plain ? "1" : "(" + value.type().text + ")1"),
                value.type(),
                Math.max(1, value.bound()));
    }

    private Value leaf(Scope scope) {
        int kind = dice.between(0, dice.wild(100) ? 19 : 10);
        if (kind < 10 && scope.hasArrays()) {
            return kind < 7 && !scope.inputs.isEmpty()
                    ? element(scope, dice.pick(scope.inputs), Map.of())
                    : output(scope);
        }
        if (kind == 10 && !scope.scratch.isEmpty()) {
            return scratch(scope);
        }
        if (kind < 18) {
            // The nearest variables are the most interesting.
            int count = scope.readable.size();
            return scope.readable.get(Math.max(dice.between(0, count - 1), dice.between(0, count - 1)));
        }
        return dice.pick(List.of(
                new Value(Integer.toString(dice.between(0, 17)), CType.INT, 17),
                new Value("(-" + dice.between(1, 9) + ")", CType.INT, 9),
                new Value(dice.between(2, 5) + ".0", CType.DOUBLE, 5),
                Value.held(dice.pick("0x80000000u", "0xffffffffu", "2654435761u"), CType.UINT),
                Value.held(dice.pick("0x7fffffffffffffffL", "(-4294967297L)"), CType.LONG)));
    }

    Value scratch(Scope scope) {
        return Value.held(
                dice.pick(scope.scratch) + "[" + dice.pick(scope.readable).below("4") + "]", CType.UINT);
    }

    /** An element that may be read and written here. */
    Value output(Scope scope) {
        if (!scope.isPromised() && dice.chance(scope.straying)) {
            return element(
                    scope,
                    dice.pick(scope.inputs.isEmpty() || dice.chance(80) ? scope.outputs : scope.inputs),
                    Map.of());
        }
        return element(scope, dice.pick(scope.outputs), scope.ties);
    }

    private Value element(Scope scope, Grid grid, Map<Integer, Scope.Tie> ties) {
        List<String> subscripts = IntStream.range(0, rank)
                .mapToObj(d -> ties.containsKey(d) ? ties.get(d).subscript() : subscript(scope, d))
                .toList();
        return Value.held(grid.element(subscripts), grid.type());
    }

    private String subscript(Scope scope, int dimension) {
        if (scope.walks.isEmpty() || dice.wild(12)) {
            return dice.pick("0", "1", "n", dice.pick(scope.readable).below("w"));
        }
        String index = scope.walks.containsKey(dimension) && dice.chance(75)
                ? scope.walks.get(dimension)
                : dice.pick(List.copyOf(scope.walks.values()));
        return !dice.wild(15)
                ? injection(index)
                : dice.pick(
                        index + " / 2",
                        index + " + " + dice.pick(List.copyOf(scope.walks.values())),
                        "order[" + index + "] % 3",
                        index + " % 4");
    }

    /** A subscript that differs for each value of the index. */
    String injection(String index) {
        return (dice.wild(40)
                        ? dice.pick("n - #", "2 * #", "2 * # + 1", "order[#]", "n + #")
                        : dice.pick("#", "#", "#", "# + 1", "# + 2"))
                .replace("#", index);
    }

    Value arithmetic(String operator, Value left, Value right) {
        CType type = left.type().with(right.type());
        Value a = type.isFloat() ? left.atMost(4000) : left;
        Value b = type.isFloat() ? right.atMost(4000) : right;
        double bound = operator.equals("*") ? a.bound() * b.bound() : a.bound() + b.bound();
        if (!type.wraps() && bound >= type.capacity()) {
            a = a.unsigned(type);
            type = a.type();
        }
        return joined(a, operator, b, type, bound);
    }

    private static Value joined(Value left, String operator, Value right, CType type, double bound) {
        return Value.computed("(" + left.text() + " " + operator + " " + right.text() + ")", type, bound);
    }

    private Value bitwise(Value left, Value right) {
        CType type = left.type().with(right.type());
        return joined(
                left,
                dice.pick("&", "|", "^"),
                right,
                type,
                Math.min(type.capacity(), 2 * Math.max(left.bound(), right.bound())));
    }

    private Value shift(Value left, Value count) {
        boolean up = dice.chance(40);
        Value shifted = up ? left.unsigned(left.type()) : left;
        CType type = shifted.type().with(CType.INT);
        int most = type.unsigned() == CType.UINT ? 31 : 63;
        String amount = dice.pick(Integer.toString(dice.between(0, most)), "(" + count.text() + " & " + most + ")");
        return joined(shifted, up ? "<<" : ">>", Value.held(amount, CType.INT), type, left.bound());
    }

    private Value division(Value left, Value right) {
        Value divisor = dice.chance(50)
                ? Value.held(dice.pick("2", "3", "8", "10", "(-4)", "(-7)"), CType.INT)
                : Value.held("((" + right.text() + " & 62) - 29)", right.type());
        return joined(left, dice.pick("/", "%"), divisor, left.type().with(divisor.type()), left.bound());
    }

    private Value comparison(Scope scope, int depth) {
        if (depth > 0 && dice.chance(25)) {
            return joined(
                    comparison(scope, depth - 1), dice.pick("&&", "||"), comparison(scope, depth - 1), CType.INT, 1);
        }
        return joined(
                value(scope, dice.between(0, depth)),
                dice.pick("<", "<=", ">", ">=", "==", "!="),
                leaf(scope),
                CType.INT,
                1);
    }

    private static Value choice(Value condition, Value ifTrue, Value ifFalse) {
        CType type = ifTrue.type().with(ifFalse.type());
        Value a = type.isFloat() ? ifTrue.atMost(4000) : ifTrue;
        Value b = type.isFloat() ? ifFalse.atMost(4000) : ifFalse;
        return Value.computed(
                "(" + condition.text() + " ? " + a.text() + " : " + b.text() + ")",
                type,
                Math.max(a.bound(), b.bound()));
    }

    private Value function(Value operand) {
        if (operand.type().isFloat()) {
            return new Value(
                    dice.pick("fabs(#)", "floor(# / 4.0)", "floor(sqrt(fabs(#)))", "fmod(#, 7)", "(-(double)#)")
                            .replace("#", operand.text()),
                    CType.DOUBLE,
                    operand.bound());
        }
        return new Value(
                dice.pick("abs((short)#)", "__builtin_popcount(#)", "(!#)", "(~(short)#)", "__builtin_clzl(# | 1)")
                        .replace("#", operand.text()),
                CType.INT,
                0x1p15);
    }
}
