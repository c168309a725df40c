package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.accrun.language.bytecode.Routine.Step;
import org.jspecify.annotations.Nullable;

/** Writes the common calls that the interpreter answers itself. Each gives the bits that the interpreter does. */
record Intrinsics(CodeBuilder code, Unit unit, Operands values, Memory memory) {
    private static final ClassDesc MATH = ClassDesc.of("java.lang.Math");
    private static final int LARGEST_INLINE_COPY = 64;
    private static final int VA_LIST_BYTES = 24;

    /** The two offsets in a {@code va_list} that say that no argument is left in a register. */
    private static final long NO_REGISTERS = 48 | (176L << 32);

    /** Sulong takes these from {@link Math}, in {@code double}. */
    private static final Set<String> REAL_FUNCTIONS = Set.of(
            "sqrt", "pow", "exp", "expm1", "log", "log10", "log1p", "rint", "ceil", "floor", "sin", "cos", "tan",
            "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh");

    /** Pushes all parts of the result. Gives false, having written nothing, for any other call. */
    boolean write(String name, Step call) {
        boolean ofLlvm = name.startsWith("llvm.");
        String word = ofLlvm ? name.split("\\.", -1)[1] : name;
        List<Operand> arguments = call.operands();
        if (ofLlvm && writeAtAnyType(word, name, arguments)) {
            return true;
        } else if (call.result() == null) {
            return ofLlvm && writeEffect(word, name, arguments);
        }
        if (!(call.type() instanceof Scalar type) || arguments.isEmpty()) {
            return false;
        }
        if (!type.isReal()) {
            return ofLlvm && type != Scalar.I1 && writeOnIntegers(word, type, arguments);
        }
        for (Operand argument : arguments) {
            if (!argument.type().equals(type)) {
                return false;
            }
        }
        return writeOnReals(!ofLlvm && type == Scalar.F32 ? name.replaceFirst("f$", "") : word, type, arguments);
    }

    private boolean writeAtAnyType(String word, String name, List<Operand> arguments) {
        switch (word) {
            case "stacksave" -> code.lload(UnitWriter.STACK_POINTER);
            case "threadlocal" -> values.push(arguments.getFirst());
            case "returnaddress", "frameaddress" -> throw new Declined(name);
            default -> {
                if (name.startsWith("llvm.experimental.constrained")) {
                    throw new Declined(name);
                } else if (!name.equals("llvm.umul.with.overflow.i64")) {
                    return false;
                }
                arguments.forEach(values::push);
                code.lmul();
                arguments.forEach(values::push);
                code.invokestatic(Support.CLASS, "umulOverflows", MethodTypeDesc.of(CD_int, CD_long, CD_long));
            }
        }
        return true;
    }

    private boolean writeOnReals(String name, Scalar type, List<Operand> arguments) {
        switch (name) {
            case "fabs" -> call(MATH, "abs", type, type.kind(), arguments);
            case "copysign" -> call(MATH, "copySign", type, type.kind(), arguments);
            case "fmod", "fmuladd" -> {
                values.push(arguments.get(0));
                values.push(arguments.get(1));
                type.operate(code, arguments.size() == 2 ? Opcode.IREM : Opcode.IMUL);
                if (arguments.size() == 3) {
                    values.push(arguments.get(2));
                    type.operate(code, Opcode.IADD);
                }
            }
            case "exp2" -> {
                code.loadConstant(2.0);
                values.push(arguments.getFirst());
                Scalar.convert(code, type.kind(), TypeKind.DOUBLE);
                code.invokestatic(MATH, "pow", MethodTypeDesc.of(CD_double, CD_double, CD_double));
                Scalar.convert(code, TypeKind.DOUBLE, type.kind());
            }
            default -> {
                if (!REAL_FUNCTIONS.contains(name) || arguments.size() != (name.matches("pow|atan2") ? 2 : 1)) {
                    return false;
                }
                call(MATH, name, type, TypeKind.DOUBLE, arguments);
            }
        }
        return true;
    }

    /** A narrow integer with its sign has the same order as without, and the same low bits in a difference. */
    private boolean writeOnIntegers(String name, Scalar type, List<Operand> arguments) {
        switch (name) {
            case "smin", "smax" -> call(MATH, name.substring(1), type, type.kind(), arguments);
            case "umin", "umax", "usub" -> call(Support.CLASS, name, type, type.kind(), arguments);
            case "abs" -> call(MATH, name, type, type.kind(), arguments.subList(0, 1));
            case "scmp", "ucmp" -> {
                if (!(arguments.getFirst().type() instanceof Scalar)) {
                    return false;
                }
                arguments.forEach(argument -> values.pushExtended(argument, true, TypeKind.LONG));
                code.invokestatic(
                        CD_Long,
                        name.equals("scmp") ? "compare" : "compareUnsigned",
                        MethodTypeDesc.of(CD_int, CD_long, CD_long));
                code.invokestatic(CD_Integer, "signum", MethodTypeDesc.of(CD_int, CD_int));
                Scalar.convert(code, TypeKind.INT, type.kind());
            }
            default -> {
                return type.bits >= Integer.SIZE && writeOnBits(name, type, arguments);
            }
        }
        type.wrap(code);
        return true;
    }

    private boolean writeOnBits(String name, Scalar type, List<Operand> arguments) {
        ClassDesc boxed = type == Scalar.I64 ? CD_Long : CD_Integer;
        switch (name) {
            case "fshl", "fshr" -> call(Support.CLASS, name, type, type.kind(), arguments);
            case "bswap", "bitreverse" ->
                call(boxed, name.equals("bswap") ? "reverseBytes" : "reverse", type, type.kind(), arguments);
            case "ctpop", "ctlz", "cttz" -> {
                String count = name.equals("ctlz") ? "numberOfLeadingZeros" : "numberOfTrailingZeros";
                values.push(arguments.getFirst());
                code.invokestatic(
                        boxed, name.equals("ctpop") ? "bitCount" : count, MethodTypeDesc.of(CD_int, type.descriptor()));
                Scalar.convert(code, TypeKind.INT, type.kind());
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Calls a method whose parameters and result are all of one kind. */
    private void call(ClassDesc owner, String name, Scalar type, TypeKind kind, List<Operand> arguments) {
        for (Operand argument : arguments) {
            values.push(argument);
            Scalar.convert(code, type.kind(), kind);
        }
        ClassDesc each = kind.upperBound();
        code.invokestatic(owner, name, MethodTypeDesc.of(each, Collections.nCopies(arguments.size(), each)));
        Scalar.convert(code, kind, type.kind());
    }

    private boolean writeEffect(String word, String name, List<Operand> arguments) {
        switch (word) {
            case "assume", "lifetime", "prefetch", "donothing", "dbg", "experimental", "va_end" -> {}
            case "stackrestore" -> {
                values.push(arguments.getFirst());
                code.lstore(UnitWriter.STACK_POINTER);
            }
            case "va_start" -> {
                requireOwnFrame(name);
                Runnable list = () -> values.push(arguments.getFirst());
                memory.beginAt(list, 0);
                code.loadConstant(NO_REGISTERS);
                memory.store(Scalar.I64);
                for (int offset = Long.BYTES; offset < VA_LIST_BYTES; offset += Long.BYTES) {
                    memory.beginAt(list, offset);
                    Signature.of(unit.routine)
                            .push(code, unit.routine.parameters().size());
                    memory.store(Scalar.POINTER);
                }
            }
            case "va_copy" -> {
                requireOwnFrame(name);
                writeInPieces(arguments.get(0), arguments.get(1), VA_LIST_BYTES);
            }
            case "memcpy", "memmove", "memset" ->
                writeOnBytes(word, arguments.get(0), arguments.get(1), arguments.get(2));
            default -> {
                return false;
            }
        }
        return true;
    }

    /** A list of arguments in the interpreter's frame is one of its own objects. */
    private void requireOwnFrame(String what) {
        if (unit.isLoop()) {
            throw new Declined(what.concat(" in a loop"));
        }
    }

    private void writeOnBytes(String name, Operand destination, Operand source, Operand size) {
        boolean fills = name.equals("memset");
        if (size instanceof Operand.Literal bytes
                && Long.compareUnsigned(bytes.part(0), LARGEST_INLINE_COPY) <= 0
                && (fills ? source instanceof Operand.Literal filler && filler.part(0) == 0 : name.equals("memcpy"))) {
            writeInPieces(destination, fills ? null : source, (int) bytes.part(0));
            return;
        }
        memory.begin();
        if (!fills) {
            values.push(source);
        }
        values.push(destination);
        values.pushExtended(size, false, TypeKind.LONG);
        if (fills) {
            values.push(source);
            memory.fill();
        } else {
            memory.copy();
        }
    }

    /** Without a source, it writes zeros. */
    private void writeInPieces(Operand destination, @Nullable Operand source, int size) {
        for (int done = 0; done < size; ) {
            Scalar piece = Scalar.within(size - done);
            memory.beginAt(() -> values.push(destination), done);
            if (source == null) {
                values.push(piece, 0);
            } else {
                memory.load(piece, () -> values.push(source), done, values);
            }
            memory.store(piece);
            done += piece.bits / Byte.SIZE;
        }
    }
}
