package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;

/** Values of any type as 64-bit words, in the form in which the host holds them. */
final class Words {
    static final int BYTES = 8;

    private Words() {}

    static Expr pack(Expr value) {
        return switch (value.type()) {
            case BOOL -> resize(value, Type.I64, ConvertOp.ZERO_EXTEND);
            case F32 -> resize(reinterpret(value, Type.I32), Type.I64, ConvertOp.ZERO_EXTEND);
            case F80 -> pack(new Expr.Convert(ConvertOp.FLOAT_RESIZE, Type.F64, value));
            case I8, I16, I32, I64 -> resize(value, Type.I64);
            case F64, PTR, PRIVATE_PTR, GROUP_PTR -> reinterpret(value, Type.I64);
        };
    }

    static Expr unpack(Expr word, Type type) {
        return switch (type) {
            case BOOL -> not(equal(word, 0));
            case F32 -> reinterpret(resize(word, Type.I32), type);
            case F80 -> new Expr.Convert(ConvertOp.FLOAT_RESIZE, type, unpack(word, Type.F64));
            case I8, I16, I32, I64 -> resize(word, type);
            case F64, PTR, PRIVATE_PTR, GROUP_PTR -> reinterpret(word, type);
        };
    }

    /** The type in which a value travels between threads: its own, if every device moves that as it is. */
    static Type carrier(Type type) {
        return type == Type.I32 || type == Type.F32 || type == Type.F64 ? type : Type.I64;
    }

    static Expr toCarrier(Expr value) {
        return carrier(value.type()) == value.type() ? value : pack(value);
    }

    static Expr fromCarrier(Expr carried, Type type) {
        return carrier(type) == type ? carried : unpack(carried, type);
    }
}
