package org.accrun.compiler.ir;

import java.util.List;

/** A value. Evaluating one changes nothing, though it may read memory. */
public sealed interface Expr
        permits Var,
                Expr.Const,
                Expr.Symbol,
                Expr.Binary,
                Expr.Compare,
                Expr.Convert,
                Expr.Select,
                Expr.Offset,
                Expr.Load,
                Expr.Apply,
                Expr.Query {
    Type type();

    /** A constant, as the bits that {@link Type} describes. */
    record Const(Type type, long bits) implements Expr {
        public Const {
            bits = type.wrap(bits);
        }
    }

    /** The address of one of the program's globals or functions. Kernels have these only as the callee of a call. */
    record Symbol(String name) implements Expr {
        @Override
        public Type type() {
            return Type.PTR;
        }
    }

    /**
     * An operator applied to two values.
     *
     * @param noSignedWrap the program promises that this integer ADD, SUB, MUL or SHL does not overflow as signed
     */
    record Binary(BinaryOp op, Type type, Expr left, Expr right, boolean noSignedWrap) implements Expr {
        public Binary(BinaryOp op, Expr left, Expr right, boolean noSignedWrap) {
            this(op, left.type(), left, right, noSignedWrap);
        }

        public Binary(BinaryOp op, Expr left, Expr right) {
            this(op, left, right, false);
        }
    }

    /** A comparison of two values of one type. */
    record Compare(CompareOp op, Expr left, Expr right) implements Expr {
        @Override
        public Type type() {
            return Type.BOOL;
        }
    }

    /** A value converted to {@code type}. */
    record Convert(ConvertOp op, Type type, Expr value) implements Expr {}

    /** One of two values. Either or both may be evaluated. */
    record Select(Expr condition, Expr ifTrue, Expr ifFalse) implements Expr {
        @Override
        public Type type() {
            return ifTrue.type();
        }
    }

    /** The address {@code bytes} (an I64) past {@code pointer}, in the same object. */
    record Offset(Expr pointer, Expr bytes) implements Expr {
        @Override
        public Type type() {
            return pointer.type();
        }
    }

    /** A read of memory at an address that is a multiple of the type's size. */
    record Load(Type type, Expr address, Access access) implements Expr {}

    /** A mathematical function applied to its operands. */
    record Apply(MathFunction function, List<Expr> operands) implements Expr {
        @Override
        public Type type() {
            return operands.getFirst().type();
        }
    }

    /** Something about where the code runs, as an I32. Threads and groups are numbered in one dimension. */
    record Query(Question question) implements Expr {
        @Override
        public Type type() {
            return Type.I32;
        }
    }

    /** What a {@link Query} asks. */
    enum Question {
        /** This thread's number in its group. */
        THREAD_INDEX,
        GROUP_INDEX,
        GROUP_COUNT,
        /** The device's {@code acc_device_t}. Kernels do not ask this. */
        DEVICE_TYPE
    }
}
