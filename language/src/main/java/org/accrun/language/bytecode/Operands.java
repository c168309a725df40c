package org.accrun.language.bytecode;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.accrun.language.bytecode.Operand.Variable;
import org.accrun.language.bytecode.Routine.Step;
import org.jspecify.annotations.Nullable;

/** Keeps a unit's variables in the JVM's, and puts operands on the JVM's stack. */
final class Operands {
    private final CodeBuilder code;
    private final Unit unit;
    private final Callees callees;
    private final Consumer<Step> compute;
    private final int[] @Nullable [] slots;

    /** {@code compute} pushes the result of a folded step. */
    Operands(CodeBuilder code, Unit unit, Callees callees, Consumer<Step> compute) {
        this.code = code;
        this.unit = unit;
        this.callees = callees;
        this.compute = compute;
        slots = new int[unit.routine.variables()][];
    }

    private int slot(Variable variable, int part) {
        int[] own = slots[variable.number()];
        if (own == null) {
            List<Scalar> parts = variable.type().parts();
            own = new int[parts.size()];
            for (int i = 0; i < own.length; i++) {
                own[i] = code.allocateLocal(parts.get(i).kind());
            }
            slots[variable.number()] = own;
        }
        return own[part];
    }

    void bind(Variable variable, int slot) {
        slots[variable.number()] = new int[] {slot};
    }

    /** Takes all parts of a value from the stack, if there is a value. */
    void store(@Nullable Variable variable) {
        if (variable != null) {
            List<Scalar> parts = variable.type().parts();
            for (int i = parts.size() - 1; i >= 0; i--) {
                code.storeLocal(parts.get(i).kind(), slot(variable, i));
            }
        }
    }

    /** Pushes all parts of a value. */
    void push(Operand value) {
        for (int i = 0, count = value.type().parts().size(); i < count; i++) {
            push(value, i);
        }
    }

    void push(Operand value, int part) {
        Scalar type = value.type().parts().get(part);
        switch (value) {
            case Variable _ when unit.folded(value) instanceof Step step -> compute.accept(step);
            case Variable variable -> code.loadLocal(type.kind(), slot(variable, part));
            case Operand.Literal literal -> push(type, literal.part(part));
            case Operand.Members members -> pushAmong(members.members(), part);
            case Operand.Symbol symbol -> {
                OptionalLong bits = symbol.fixed().get();
                if (bits.isPresent()) {
                    push(Scalar.of(symbol.type()), bits.getAsLong());
                } else {
                    code.aload(UnitWriter.STACK).lload(UnitWriter.STACK_POINTER);
                    callees.finder(symbol).invoke(code);
                }
            }
        }
    }

    /** Pushes one part, counted through all the values. */
    void pushAmong(List<Operand> values, int part) {
        for (Operand value : values) {
            int count = value.type().parts().size();
            if (part >= 0 && part < count) {
                push(value, part);
            }
            part -= count;
        }
    }

    void push(Scalar type, long bits) {
        switch (type) {
            case F32 -> {
                float real = Float.intBitsToFloat((int) bits);
                if (Float.isNaN(real)) {
                    type.fromBits(code.loadConstant(bits));
                } else {
                    code.loadConstant(real);
                }
            }
            case F64 -> {
                double real = Double.longBitsToDouble(bits);
                if (Double.isNaN(real)) {
                    type.fromBits(code.loadConstant(bits));
                } else {
                    code.loadConstant(real);
                }
            }
            case I64, POINTER -> code.loadConstant(bits);
            default -> code.loadConstant(narrowed(bits, type));
        }
    }

    static int narrowed(long value, Scalar type) {
        return type == Scalar.I1 ? (int) value & 1 : (int) (value << -type.bits >> -type.bits);
    }

    /** Pushes an integer as one of the given kind, which is no narrower. Of a wide one that is the low half. */
    void pushExtended(Operand value, boolean signed, TypeKind kind) {
        if (value.type() instanceof ValueType.Wide wide) {
            push(value, 0);
            extendSign(signed ? wide.bits() : Long.SIZE);
            return;
        }
        Scalar type = Scalar.of(value.type());
        push(value);
        if (!signed) {
            type.dropSign(code);
        } else if (type == Scalar.I1) {
            code.ineg();
        }
        if (kind != type.kind()) {
            code.i2l();
            if (!signed && type == Scalar.I32) {
                code.loadConstant(0xffffffffL).land();
            }
        }
    }

    /** Pushes the high half of any integer that has been extended to 128 bits. */
    void pushHigh(Operand value, boolean signed) {
        if (value.type() instanceof ValueType.Wide wide && wide.bits() > Long.SIZE) {
            push(value, 1);
            extendSign(signed ? wide.bits() - Long.SIZE : Long.SIZE);
        } else if (signed) {
            pushExtended(value, true, TypeKind.LONG);
            code.loadConstant(Long.SIZE - 1).lshr();
        } else {
            code.lconst_0();
        }
    }

    private void extendSign(int bits) {
        if (bits < Long.SIZE) {
            code.loadConstant(Long.SIZE - bits)
                    .lshl()
                    .loadConstant(Long.SIZE - bits)
                    .lshr();
        }
    }

    /** Clears what lies above the given bits of a {@code long}. */
    void mask(int bits) {
        if (bits < Long.SIZE) {
            code.loadConstant(bits <= 0 ? 0 : (1L << bits) - 1).land();
        }
    }
}
