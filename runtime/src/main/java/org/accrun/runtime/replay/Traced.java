package org.accrun.runtime.replay;

import java.util.List;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.memory.HostMemory;

/** A value of a recorded launch that follows from what the launch read, and that a replay therefore works out anew. */
public abstract sealed class Traced {
    /** The bit of {@link #sources} for a kernel's results. */
    static final long RESULTS = 1L << 63;

    /** A bit for each input that it depends on. */
    final long sources;

    long bits;

    private Traced(long sources, long bits) {
        this.sources = sources;
        this.bits = bits;
    }

    /** A value that is the same in every replay. */
    public static Traced constant(Type type, long bits) {
        return new Read(0, bits, 0, type);
    }

    /** The operator of {@code expr} applied to these operands, in the order of {@link Trees#operands}. */
    public static Traced apply(Expr expr, List<Traced> operands) {
        long sources = 0;
        for (Traced operand : operands) {
            sources |= operand.sources;
        }
        Operation operation = new Operation(sources, expr, operands);
        operation.update();
        return operation;
    }

    public long bits() {
        return bits;
    }

    abstract void update();

    abstract List<Traced> operands();

    /** What lies at an address of the host. */
    static final class Read extends Traced {
        final long address;
        final Type type;

        Read(long sources, long bits, long address, Type type) {
            super(sources, bits);
            this.address = address;
            this.type = type;
        }

        @Override
        void update() {
            bits = HostMemory.load(address, type);
        }

        @Override
        List<Traced> operands() {
            return List.of();
        }
    }

    private static final class Operation extends Traced {
        private final Expr expr;
        private final Type type;
        private final Type operandType;
        private final List<Traced> operands;
        private final Traced a;
        private final Traced b;
        private final Traced c;

        Operation(long sources, Expr expr, List<Traced> operands) {
            super(sources, 0);
            this.expr = expr;
            this.type = expr.type();
            this.operandType = Trees.operands(expr).getFirst().type();
            this.operands = operands;
            this.a = operands.getFirst();
            this.b = operands.get(Math.min(1, operands.size() - 1));
            this.c = operands.getLast();
        }

        @Override
        @SuppressWarnings("IfChainToSwitch") // A switch on types is slow until the JVM has compiled it.
        void update() {
            if (expr instanceof Expr.Binary e) {
                bits = Arithmetic.binary(e.op(), type, a.bits, b.bits);
            } else if (expr instanceof Expr.Convert e) {
                bits = Arithmetic.convert(e.op(), operandType, type, a.bits);
            } else if (expr instanceof Expr.Compare e) {
                bits = Arithmetic.compare(e.op(), operandType, a.bits, b.bits) ? 1 : 0;
            } else if (expr instanceof Expr.Apply e) {
                bits = Arithmetic.apply(e.function(), type, a.bits, b.bits, c.bits);
            } else if (expr instanceof Expr.Select) {
                bits = a.bits != 0 ? b.bits : c.bits;
            } else {
                bits = a.bits + b.bits;
            }
        }

        @Override
        List<Traced> operands() {
            return operands;
        }
    }
}
