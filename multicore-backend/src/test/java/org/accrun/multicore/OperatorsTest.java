package org.accrun.multicore;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.compiler.ir.verify.Verifier;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every operator on every type that it serves, over awkward values, as scalars and as vectors. */
class OperatorsTest {
    private static final List<Type> TYPES =
            List.of(Type.BOOL, Type.I8, Type.I16, Type.I32, Type.I64, Type.F32, Type.F64);
    private static final long[] INTEGERS = {
        0,
        1,
        -1,
        2,
        7,
        127,
        -128,
        32767,
        -32768,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        Long.MAX_VALUE,
        Long.MIN_VALUE,
        0x1000001000000001L,
        -77,
        0x12345678
    };
    private static final double[] REALS = {
        0, -0.0, 1, -1, 0.5, 2.5, -2.5, 0.1, 100.75, 1e-40, 3e9, 1e19, -1e300, Double.NaN, Double.POSITIVE_INFINITY, 7
    };
    private static final int COUNT = INTEGERS.length * INTEGERS.length;

    @TestFactory
    Stream<DynamicTest> agreeWithTheInterpreter() {
        return TYPES.stream()
                .flatMap(type -> expressions(type).stream()
                        .map(text -> DynamicTest.dynamicTest(type + " " + text, () -> check(type, text))));
    }

    /** All of a type's in one kernel, but for the functions whose last bit is libm's choice, and the sign of an extreme zero. */
    @TestFactory
    Stream<DynamicTest> agreeWhenCompiledNatively() {
        return TYPES.stream()
                .map(type -> DynamicTest.dynamicTest(type.name(), () -> {
                    List<String> all = expressions(type).stream()
                            .filter(text -> Arrays.stream(MathFunction.values())
                                    .noneMatch(f -> text.startsWith(word(f) + "(")
                                            && f.rounds()
                                            && f != MathFunction.SQRT
                                            && f != MathFunction.FMA))
                            .map(text -> text.startsWith("fmin") || text.startsWith("fmax") ? text + " + 0" : text)
                            .toList();
                    Comparison.checkNatively(kernel(type, all), 1, data(type, all.size()));
                }));
    }

    private static List<String> expressions(Type type) {
        List<String> all = new ArrayList<>(List.of("select(a == b, a, b)"));
        for (BinaryOp op : BinaryOp.values()) {
            String right =
                    switch (op) {
                        case SHL, LSHR, ASHR -> "b & " + (type.bits() - 1);
                        case SDIV, UDIV, SREM, UREM -> "select(b == 0, a | 1, b)";
                        default -> "b";
                    };
            all.add(word(op) + "(a, " + right + ")");
        }
        Arrays.stream(CompareOp.values()).forEach(op -> all.add(word(op) + "(a, b)"));
        Arrays.stream(MathFunction.values())
                .forEach(f -> all.add(
                        word(f) + "(" + String.join(", ", List.of("a", "b", "a").subList(0, f.arity())) + ")"));
        for (Type to : TYPES) {
            Stream.of("narrow", "sext", "zext", "stof", "utof", "resize", "bits")
                    .forEach(op -> all.add(op + "<" + word(to) + ">(a)"));
            double limit = Math.scalb(1.0, to.bits() - 1);
            all.add("ftos<" + word(to) + ">(select(fabs(a) < " + limit + ", a, 0))");
            all.add("ftou<" + word(to) + ">(select(fabs(a) < " + 2 * limit + ", fabs(a), 0))");
        }
        return all.stream().filter(text -> isValid(type, text)).toList();
    }

    private static boolean isValid(Type type, String text) {
        try {
            Verifier.verify(parse(type, text));
            return true;
        } catch (IllegalStateException | Failure _) {
            return false;
        }
    }

    private static List<Stmt> parse(Type type, String text) {
        return IrParser.parseBody("a:" + word(type) + " = b:" + word(type) + "; r = " + text);
    }

    private static void check(Type type, String text) {
        Kernel kernel = kernel(type, List.of(text));
        Comparison.check(Abilities.PLAIN, kernel, 1, data(type, 1));
        Comparison.check(Comparison.EAGER, kernel, 1, data(type, 1));
    }

    private static Kernel kernel(Type type, List<String> texts) {
        StringJoiner body = new StringJoiner("; ");
        for (int i = 0; i < texts.size(); i++) {
            Type result =
                    ((Stmt.Assign) parse(type, texts.get(i)).getLast()).target().type();
            String r = "r" + i;
            String value = result == Type.BOOL
                    ? "zext<i32>(" + r + ")"
                    : result.isFloat() ? "select(%s != %s, 12345.0:%s, %s)".formatted(r, r, word(result), r) : r;
            body.add(r + " = " + texts.get(i)).add(element(result, 2 + i) + " = " + value);
        }
        return IrParser.parseKernel("kernel k(p:ptr) { for i = 0L to %d acc independent { a = %s; b = %s; %s } }"
                .formatted(COUNT, operand(type, 0), operand(type, 1), body));
    }

    private static byte[] data(Type type, int results) {
        ByteBuffer data = ByteBuffer.allocate((2 + results) * 8 * COUNT + 8).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < 2 * COUNT; i++) {
            int pick = (i < COUNT ? i : i / INTEGERS.length) % INTEGERS.length;
            data.putLong(
                    i / COUNT * 8 * COUNT + i % COUNT * stored(type).bytes(),
                    type.isFloat() ? Arithmetic.bitsOf(type, REALS[pick]) : INTEGERS[pick]);
        }
        return data.array();
    }

    private static String operand(Type type, int array) {
        return element(type, array) + (type == Type.BOOL ? " > 0" : "");
    }

    private static String element(Type type, int array) {
        return word(stored(type)) + "[p + " + array * 8 * COUNT + " + i * "
                + stored(type).bytes() + "]";
    }

    private static Type stored(Type type) {
        return type == Type.BOOL ? Type.I32 : type;
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
