package org.accrun.language.sulong.hot;

import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;

import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.functions.FunctionDeclaration;
import com.oracle.truffle.llvm.parser.model.symbols.constants.NullConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.integer.IntegerConstant;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Call;
import com.oracle.truffle.llvm.runtime.types.PrimitiveType;
import com.oracle.truffle.llvm.runtime.types.VoidType;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the common calls that Sulong answers itself. Each gives the bits that Sulong's node does. */
record Intrinsics(CodeBuilder code, Expressions values, Memory memory) {
    private static final ClassDesc MATH = ClassDesc.of("java.lang.Math");
    private static final int LARGEST_INLINE_COPY = 64;

    /** Sulong takes these from {@link Math}, in {@code double}. */
    private static final Set<String> REAL_FUNCTIONS = Set.of(
            "sqrt", "pow", "exp", "expm1", "log", "log10", "log1p", "rint", "ceil", "floor", "sin", "cos", "tan",
            "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh");

    /** Gives false, having written nothing, for any other call. */
    boolean write(Call call) {
        if (!(call.getCallTarget() instanceof FunctionDeclaration callee)) {
            return false;
        }
        String name = callee.getName();
        boolean ofLlvm = name.startsWith("llvm.");
        String[] words = name.split("\\.", -1);
        if (ofLlvm && call.getType() instanceof VoidType) {
            return writeEffect(words[1], call.getArguments());
        } else if (!(call.getType() instanceof PrimitiveType) || call.getArgumentCount() == 0) {
            return false;
        }
        Scalar type = Scalar.of(call.getType());
        if (!type.isReal()) {
            return ofLlvm && type.bits >= 32 && writeOnIntegers(words[1], type, call.getArguments());
        }
        for (SymbolImpl argument : call.getArguments()) {
            if (Scalar.of(argument.getType()) != type) {
                return false;
            }
        }
        String function = ofLlvm ? words[1] : type == Scalar.F32 ? name.replaceFirst("f$", "") : name;
        return writeOnReals(function, type, call.getArguments());
    }

    private boolean writeOnReals(String name, Scalar type, SymbolImpl[] arguments) {
        switch (name) {
            case "fabs" -> call(MATH, "abs", type, type.kind(), arguments);
            case "copysign" -> call(MATH, "copySign", type, type.kind(), arguments);
            case "fmod", "fmuladd" -> {
                values.push(arguments[0]);
                values.push(arguments[1]);
                values.operate(type, arguments.length == 2 ? Opcode.IREM : Opcode.IMUL);
                if (arguments.length == 3) {
                    values.push(arguments[2]);
                    values.operate(type, Opcode.IADD);
                }
            }
            case "exp2" -> {
                code.loadConstant(2.0);
                values.push(arguments[0]);
                Scalar.convert(code, type.kind(), TypeKind.DOUBLE);
                code.invokestatic(MATH, "pow", MethodTypeDesc.of(CD_double, CD_double, CD_double));
                Scalar.convert(code, TypeKind.DOUBLE, type.kind());
            }
            default -> {
                if (!REAL_FUNCTIONS.contains(name) || arguments.length != (name.matches("pow|atan2") ? 2 : 1)) {
                    return false;
                }
                call(MATH, name, type, TypeKind.DOUBLE, arguments);
            }
        }
        return true;
    }

    private boolean writeOnIntegers(String name, Scalar type, SymbolImpl[] arguments) {
        ClassDesc boxed = type == Scalar.I64 ? CD_Long : CD_Integer;
        switch (name) {
            case "smin", "smax" -> call(MATH, name.substring(1), type, type.kind(), arguments);
            case "umin", "umax", "usub" -> call(Support.CLASS, name, type, type.kind(), arguments);
            case "abs" -> call(MATH, name, type, type.kind(), arguments[0]);
            case "bswap" -> call(boxed, "reverseBytes", type, type.kind(), arguments);
            case "ctpop", "ctlz", "cttz" -> {
                String count = name.equals("ctlz") ? "numberOfLeadingZeros" : "numberOfTrailingZeros";
                values.push(arguments[0]);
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
    private void call(ClassDesc owner, String name, Scalar type, TypeKind kind, SymbolImpl... arguments) {
        for (SymbolImpl argument : arguments) {
            values.push(argument);
            Scalar.convert(code, type.kind(), kind);
        }
        ClassDesc each = kind.upperBound();
        code.invokestatic(owner, name, MethodTypeDesc.of(each, Collections.nCopies(arguments.length, each)));
        Scalar.convert(code, kind, type.kind());
    }

    private boolean writeEffect(String name, SymbolImpl[] arguments) {
        switch (name) {
            case "assume", "lifetime", "prefetch", "donothing", "dbg", "experimental" -> {}
            case "memcpy", "memmove", "memset" -> {
                boolean fills = name.equals("memset");
                if (arguments[2] instanceof IntegerConstant size
                        && Long.compareUnsigned(size.getValue(), LARGEST_INLINE_COPY) <= 0
                        && (fills ? arguments[1] instanceof NullConstant : name.equals("memcpy"))) {
                    writeInPieces(arguments[0], fills ? null : arguments[1], (int) size.getValue());
                    break;
                }
                memory.begin();
                if (!fills) {
                    values.push(arguments[1]);
                }
                values.push(arguments[0]);
                values.pushExtended(arguments[2], false, TypeKind.LONG);
                if (fills) {
                    values.push(arguments[1]);
                    memory.fill();
                } else {
                    memory.copy();
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Without a source, it writes zeros. */
    private void writeInPieces(SymbolImpl destination, @Nullable SymbolImpl source, int size) {
        for (int done = 0; done < size; ) {
            int left = size - done;
            Scalar piece = left >= 8 ? Scalar.I64 : left >= 4 ? Scalar.I32 : Scalar.I8;
            beginAt(destination, done);
            if (source == null) {
                values.pushZero(piece);
            } else {
                beginAt(source, done);
                memory.load(piece);
            }
            memory.store(piece);
            done += piece.bits / Byte.SIZE;
        }
    }

    private void beginAt(SymbolImpl address, long offset) {
        memory.begin();
        values.push(address);
        code.loadConstant(offset).ladd();
    }
}
