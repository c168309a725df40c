package org.accrun.backend.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceQueue;

/** Evaluates {@link Operations} on a device for every pair of awkward values, and compares with {@link Arithmetic}. */
public final class OperatorTable {
    private static final long[] INTEGERS = {
        0,
        1,
        -1,
        2,
        7,
        -7,
        31,
        63,
        127,
        -128,
        0x7fff,
        -0x8000,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        Long.MIN_VALUE,
        0x7edcba9876543211L
    };
    private static final double[] FLOATS = {
        0.0,
        -0.0,
        1,
        -1,
        0.1,
        -0.75,
        2.5,
        0.5,
        200.3,
        -7.25,
        3e9,
        1.5e19,
        1e-40,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN
    };
    static final List<Type> TYPES = List.of(Type.BOOL, Type.I8, Type.I16, Type.I32, Type.I64, Type.F32, Type.F64);
    private static final int SIDE = 16;
    private static final int THREADS = SIDE * SIDE;

    /** A pointer to the results and one to the operands for each type, so that none is accessed as two. */
    private static final List<Var> OUT = pointers("out", 0);

    private static final List<Var> IN = pointers("in", 50);

    /** What OpenCL allows its least exact functions. */
    private static final int LIBM_ULPS = 16;

    private OperatorTable() {}

    private static List<Var> pointers(String name, int firstId) {
        return TYPES.stream()
                .map(type -> new Var(name, firstId + TYPES.indexOf(type), Type.PTR))
                .toList();
    }

    static long[] values(Type type) {
        return type.isFloat()
                ? Arrays.stream(FLOATS)
                        .mapToLong(x -> Arithmetic.bitsOf(type, x))
                        .toArray()
                : Arrays.stream(INTEGERS).map(type::wrap).toArray();
    }

    /** Returns the route that the kernel took. */
    public static String check(Device device, List<Expr> operations) {
        DeviceQueue queue = device.newQueue();
        CompiledKernel compiled = device.compile(kernel(operations));
        try (Buffer out = new Buffer(device, queue, new byte[operations.size() * THREADS * 8]);
                Buffer in = new Buffer(device, queue, operands())) {
            long[] arguments = new long[OUT.size() + IN.size()];
            Arrays.setAll(arguments, i -> i < OUT.size() ? out.address() : in.address());
            queue.launch(compiled, 1, arguments);
            ByteBuffer results = out.read();
            List<String> wrong = new ArrayList<>();
            for (int row = 0; row < operations.size(); row++) {
                firstMistake(operations.get(row), results, row * THREADS).ifPresent(wrong::add);
            }
            assertEquals("", String.join("\n", wrong));
        }
        return compiled.route();
    }

    /** Row 2t holds each thread's first operand of type t, and the next row its second. */
    private static byte[] operands() {
        ByteBuffer operands =
                ByteBuffer.allocate(TYPES.size() * 2 * THREADS * 8).order(ByteOrder.LITTLE_ENDIAN);
        for (Type type : TYPES) {
            long[] values = values(type);
            IntStream.range(0, THREADS).forEach(thread -> operands.putLong(values[thread / SIDE]));
            IntStream.range(0, THREADS).forEach(thread -> operands.putLong(values[thread % SIDE]));
        }
        return operands.array();
    }

    public static Kernel kernel(List<Expr> operations) {
        List<Stmt> results = new ArrayList<>();
        for (Expr operation : operations) {
            Expr value = operation.type() == Type.BOOL
                    ? new Expr.Convert(ConvertOp.ZERO_EXTEND, Type.I32, operation)
                    : operation;
            results.add(
                    new Stmt.Store(cell(OUT.get(TYPES.indexOf(value.type())), results.size()), value, Access.INTERNAL));
        }
        List<Stmt> body = new ArrayList<>();
        for (Var operand : Trees.read(results)) {
            if (!OUT.contains(operand)) {
                body.add(new Stmt.Assign(operand, load(operand)));
            }
        }
        body.addAll(results);
        List<Kernel.Parameter> parameters = Stream.concat(OUT.stream(), IN.stream())
                .map(pointer -> new Kernel.Parameter(pointer, 8, IN.contains(pointer), true))
                .toList();
        return new Kernel("operators", Position.UNKNOWN, parameters, List.of(), THREADS, body, List.of());
    }

    private static Expr load(Var operand) {
        Type type = operand.type();
        Expr address = cell(
                IN.get(TYPES.indexOf(type)), 2 * TYPES.indexOf(type) + (operand.equals(Operations.a(type)) ? 0 : 1));
        return type == Type.BOOL
                ? new Expr.Compare(
                        CompareOp.NE, new Expr.Load(Type.I32, address, Access.INTERNAL), new Expr.Const(Type.I32, 0))
                : new Expr.Load(type, address, Access.INTERNAL);
    }

    private static Expr cell(Var table, int row) {
        Expr thread = new Expr.Convert(ConvertOp.SIGN_EXTEND, Type.I64, new Expr.Query(Expr.Question.THREAD_INDEX));
        Expr index = new Expr.Binary(BinaryOp.ADD, thread, new Expr.Const(Type.I64, (long) row * THREADS));
        return new Expr.Offset(table, new Expr.Binary(BinaryOp.MUL, index, new Expr.Const(Type.I64, 8)));
    }

    private static Optional<String> firstMistake(Expr operation, ByteBuffer results, int firstCell) {
        for (int thread = 0; thread < THREADS; thread++) {
            long expected = evaluate(operation, thread);
            long actual = operation.type().wrap(results.getLong((firstCell + thread) * 8));
            if (isDefined(operation, thread) && !agree(operation, expected, actual)) {
                List<Stmt> shown = List.of(new Stmt.Return(operation));
                return Optional.of("%s for values %d and %d: %x, not %x"
                        .formatted(IrPrinter.print(shown).strip(), thread / SIDE, thread % SIDE, actual, expected));
            }
        }
        return Optional.empty();
    }

    private static long evaluate(Expr expr, int thread) {
        long[] x = Arrays.copyOf(
                Trees.operands(expr).stream()
                        .mapToLong(e -> evaluate(e, thread))
                        .toArray(),
                3);
        return switch (expr) {
            case Var e -> values(e.type())[e.equals(Operations.a(e.type())) ? thread / SIDE : thread % SIDE];
            case Expr.Const e -> e.bits();
            case Expr.Binary e -> isDefined(e, thread) ? Arithmetic.binary(e.op(), e.type(), x[0], x[1]) : 0;
            case Expr.Compare e -> Arithmetic.compare(e.op(), e.left().type(), x[0], x[1]) ? 1 : 0;
            case Expr.Convert e -> Arithmetic.convert(e.op(), e.value().type(), e.type(), x[0]);
            case Expr.Select _ -> x[0] != 0 ? x[1] : x[2];
            case Expr.Apply e -> Arithmetic.apply(e.function(), e.type(), x[0], x[1], x[2]);
            default -> throw new IllegalArgumentException(expr.toString());
        };
    }

    private static boolean isDefined(Expr expr, int thread) {
        if (expr instanceof Expr.Binary e) {
            long right = evaluate(e.right(), thread);
            return switch (e.op()) {
                case SDIV, UDIV, SREM, UREM -> right != 0;
                case SHL, LSHR, ASHR -> right >= 0 && right < e.type().bits();
                default -> true;
            };
        }
        if (expr instanceof Expr.Convert e && e.value().type().isFloat()) {
            double value = Arithmetic.valueOf(e.value().type(), evaluate(e.value(), thread));
            return switch (e.op()) {
                case FLOAT_TO_SIGNED ->
                    Math.abs(value) < Math.scalb(1.0, e.type().bits() - 1);
                case FLOAT_TO_UNSIGNED ->
                    value > -1 && value < Math.scalb(1.0, e.type().bits());
                default -> true;
            };
        }
        return true;
    }

    private static boolean agree(Expr operation, long expectedBits, long actualBits) {
        Type type = operation.type();
        if (expectedBits == actualBits || !type.isFloat()) {
            return expectedBits == actualBits;
        }
        double expected = Arithmetic.valueOf(type, expectedBits);
        double actual = Arithmetic.valueOf(type, actualBits);
        if (Double.isNaN(expected)) {
            return Double.isNaN(actual);
        }
        if (operation instanceof Expr.Binary e && (e.op() == BinaryOp.FMIN || e.op() == BinaryOp.FMAX)) {
            // Either zero may be the smaller.
            return expected == actual;
        }
        double ulp = type == Type.F32 ? Math.ulp((float) expected) : Math.ulp(expected);
        return operation instanceof Expr.Apply e
                && !Operations.EXACT.contains(e.function())
                && Double.isFinite(expected)
                && Math.abs(expected - actual) <= LIBM_ULPS * ulp;
    }
}
