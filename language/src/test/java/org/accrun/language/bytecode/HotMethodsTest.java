package org.accrun.language.bytecode;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.invoke.MethodHandle;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.language.bytecode.Operand.Variable;
import org.accrun.language.bytecode.Operation.Arithmetic;
import org.accrun.language.bytecode.Operation.Conversion;
import org.accrun.language.bytecode.Operation.Plain;
import org.accrun.language.bytecode.Routine.Block;
import org.accrun.language.bytecode.Routine.Step;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Routines that are written by hand, made bytecode and run, with no Sulong. */
class HotMethodsTest {
    private static final List<Long> WORDS = List.of(
            0L,
            1L,
            -1L,
            7L,
            -128L,
            0x8000L,
            0x7fffffffL,
            0xffffffffL,
            1L << 32,
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            0x9e3779b97f4a7c15L);

    private final HotMethods methods = new HotMethods(new NoInterpreter());
    private int variables;

    /** Each operator at each kind of width, against {@link BigInteger}. */
    @ParameterizedTest
    @EnumSource(names = "NEGATE", mode = EnumSource.Mode.EXCLUDE)
    void integersOfAnyWidthComputeAsLlvmSays(Arithmetic op) {
        for (ValueType type : List.of(
                Scalar.I8, Scalar.I16, Scalar.I32, Scalar.I64, new ValueType.Wide(24), new ValueType.Wide(128))) {
            int bits = type instanceof ValueType.Wide wide ? wide.bits() : Scalar.of(type).bits;
            BinaryOperator<BigInteger> compiled = compile(op, type);
            List<BigInteger> numbers = WORDS.stream()
                    .flatMap(word -> Stream.of(join(word, 0), join(word, word), join(0, word)))
                    .map(number -> unsigned(number, bits))
                    .distinct()
                    .toList();
            for (BigInteger a : numbers) {
                for (BigInteger given : numbers) {
                    BigInteger b = op.name().contains("SHIFT") ? given.mod(BigInteger.valueOf(bits)) : given;
                    if (!op.divides() || b.signum() != 0) {
                        assertEquals(
                                unsigned(expected(op, bits, a, b), bits),
                                compiled.apply(a, b),
                                () -> "i" + bits + ": " + a + ", " + b);
                    }
                }
            }
        }
    }

    private static BigInteger expected(Arithmetic op, int bits, BigInteger a, BigInteger b) {
        return switch (op) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> signed(a, bits).divide(signed(b, bits));
            case REMAINDER -> signed(a, bits).remainder(signed(b, bits));
            case UNSIGNED_DIVIDE -> a.divide(b);
            case UNSIGNED_REMAINDER -> a.remainder(b);
            case SHIFT_LEFT -> a.shiftLeft(b.intValue());
            case SHIFT_RIGHT -> signed(a, bits).shiftRight(b.intValue());
            case UNSIGNED_SHIFT_RIGHT -> a.shiftRight(b.intValue());
            case AND -> a.and(b);
            case OR -> a.or(b);
            case XOR -> a.xor(b);
            case NEGATE -> a.negate();
        };
    }

    /** The function takes the halves of both operands, and how far to shift the result before it gives 64 bits of it. */
    private BinaryOperator<BigInteger> compile(Arithmetic op, ValueType type) {
        ValueType whole = new ValueType.Wide(128);
        List<Variable> in = Stream.generate(() -> variable(Scalar.I64)).limit(5).toList();
        List<Step> steps = new ArrayList<>();
        List<Operand> operands = new ArrayList<>();
        for (int i = 0; i < 4; i += 2) {
            Operand high =
                    add(steps, Arithmetic.SHIFT_LEFT, whole, resize(steps, in.get(i + 1), whole), literal(whole, 64));
            operands.add(resize(steps, add(steps, Arithmetic.OR, whole, high, resize(steps, in.get(i), whole)), type));
        }
        Operand result = resize(steps, add(steps, op, type, operands.get(0), operands.get(1)), whole);
        Operand half = add(steps, Arithmetic.UNSIGNED_SHIFT_RIGHT, whole, result, resize(steps, in.get(4), whole));
        MethodHandle method = function(in, steps, resize(steps, half, Scalar.I64));
        return (a, b) -> {
            long ah = a.shiftRight(64).longValue();
            long bh = b.shiftRight(64).longValue();
            return join(
                    run(method, a.longValue(), ah, b.longValue(), bh, 0),
                    run(method, a.longValue(), ah, b.longValue(), bh, 64));
        };
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "9007199254740992, 0x1p53", "-9223372036854775808, 0x1p63", "-2048, 0x1.fffffffffffffp63"})
    void unsignedIntegersAndRealsConvertBothWays(long integer, double real) {
        assertEquals(real, Double.longBitsToDouble(convert(Scalar.I64, Scalar.F64, integer)));
        assertEquals((float) real, Float.intBitsToFloat((int) convert(Scalar.I64, Scalar.F32, integer)));
        assertEquals(integer, convert(Scalar.F64, Scalar.I64, Double.doubleToRawLongBits(real)));
    }

    private long convert(Scalar from, Scalar to, long bits) {
        Variable in = variable(from);
        List<Step> steps = new ArrayList<>();
        return run(function(List.of(in), steps, resize(steps, in, to)), bits);
    }

    /** Fibonacci's numbers: two of the loop's phis take each other's values, which must all be read before any is set. */
    @Test
    void aLoopRunsInItsFunctionAndTakesOverFromTheInterpreter() {
        Variable n = variable(Scalar.I64);
        Variable i = variable(Scalar.I64);
        Variable a = variable(Scalar.I64);
        Variable b = variable(Scalar.I64);
        List<Step> latch = new ArrayList<>();
        Operand sum = add(latch, Arithmetic.ADD, Scalar.I64, a, b);
        Operand next = add(latch, Arithmetic.ADD, Scalar.I64, i, literal(Scalar.I64, 1));
        latch.add(new Step(Plain.JUMP, null, List.of()));
        Operation phi = new Operation.Phi(List.of(0, 2));
        List<Step> header = new ArrayList<>(List.of(
                new Step(phi, i, List.of(literal(Scalar.I64, 0), next)),
                new Step(phi, b, List.of(literal(Scalar.I64, 1), sum)),
                new Step(phi, a, List.of(literal(Scalar.I64, 0), b))));
        Operand more = add(header, new Operation.Comparison(true, false, false, false, false), Scalar.I1, i, n);
        header.add(new Step(Plain.BRANCH, null, List.of(more)));
        Routine routine = routine(
                List.of(n),
                Scalar.I64,
                new Block(0, List.of(new Step(Plain.JUMP, null, List.of())), List.of(1)),
                new Block(1, header, List.of(2, 3)),
                new Block(2, latch, List.of(1)),
                new Block(3, List.of(new Step(Plain.RETURN, null, List.of(a))), List.of()));
        assertEquals(55, run(Objects.requireNonNull(methods.function(routine)), 10));

        HotMethods.Loop loop = Objects.requireNonNull(methods.loop(routine, 1));
        assertEquals(List.of(i, b, a, n), loop.inputs());
        assertEquals(List.of(a), loop.outputs());
        Values midway = values(5, 8, 5, 10);
        assertEquals(new HotMethods.Exit(1, 3), loop.exits().get((int) HotMethods.run(loop.method(), this, 0, midway)));
        assertEquals(55, midway.bits[0]);
    }

    @Test
    void whatBytecodeCannotDoStaysWithTheInterpreter() {
        Step back = new Step(Plain.RETURN, null, List.of());
        Step strange = new Step(new Operation.Unsupported("inline assembly"), null, List.of());
        assertNull(methods.function(routine(List.of(), null, new Block(0, List.of(strange, back), List.of()))));
        assertNull(methods.function(routine(
                List.of(variable(new ValueType.Other("long double"))), null, new Block(0, List.of(back), List.of()))));
    }

    @Test
    void aFaultShowsItsPlaceInTheSource() {
        Variable zero = variable(Scalar.I32);
        List<Step> steps = new ArrayList<>();
        MethodHandle method =
                function(List.of(zero), steps, add(steps, Arithmetic.DIVIDE, Scalar.I32, literal(Scalar.I32, 1), zero));
        StackTraceElement top =
                assertThrows(ArithmeticException.class, () -> run(method, 0)).getStackTrace()[0];
        assertEquals(new Position("c:/my files/a.c", 3, 7), HotMethods.position(top));
    }

    private Variable variable(ValueType type) {
        return new Variable(variables++, type);
    }

    private static Operand literal(ValueType type, long value) {
        return new Operand.Literal(type, List.of(value));
    }

    private Operand add(List<Step> steps, Operation operation, ValueType type, Operand... operands) {
        Variable result = variable(type);
        steps.add(new Step(operation, result, List.of(operands)));
        return result;
    }

    private Operand resize(List<Step> steps, Operand value, ValueType to) {
        return value.type().equals(to) ? value : add(steps, Conversion.UNSIGNED, to, value);
    }

    private Routine routine(List<Variable> parameters, @Nullable ValueType result, Block... blocks) {
        return new Routine(
                "f" + variables,
                HotMethods.place(new Position("c:/my files/a.c", 3, 7)),
                result,
                parameters.stream()
                        .map(parameter -> new Routine.Parameter(parameter, null))
                        .toList(),
                false,
                List.of(blocks),
                variables);
    }

    private MethodHandle function(List<Variable> parameters, List<Step> steps, Operand result) {
        steps.add(new Step(Plain.RETURN, null, List.of(result)));
        return Objects.requireNonNull(
                methods.function(routine(parameters, result.type(), new Block(0, steps, List.of()))));
    }

    private long run(MethodHandle method, long... arguments) {
        return HotMethods.run(method, this, 0, values(arguments));
    }

    private static Values values(long... bits) {
        Values values = new Values(bits.length);
        System.arraycopy(bits, 0, values.bits, 0, bits.length);
        return values;
    }

    private static BigInteger join(long low, long high) {
        return unsigned(BigInteger.valueOf(high), 64).shiftLeft(64).or(unsigned(BigInteger.valueOf(low), 64));
    }

    private static BigInteger unsigned(BigInteger number, int bits) {
        return number.mod(BigInteger.ONE.shiftLeft(bits));
    }

    private static BigInteger signed(BigInteger number, int bits) {
        return number.testBit(bits - 1) ? number.subtract(BigInteger.ONE.shiftLeft(bits)) : number;
    }

    private static final class NoInterpreter implements Interpreter {
        @Override
        public Class<? extends Throwable> exception() {
            return UnsupportedOperationException.class;
        }

        @Override
        public Target at(long address) {
            return new Target.Unknown();
        }

        @Override
        public void setStackPointer(Object stack, long stackPointer) {}

        @Override
        public long errno() {
            throw new AssertionError("these routines call nothing");
        }
    }
}
