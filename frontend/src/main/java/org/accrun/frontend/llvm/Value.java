package org.accrun.frontend.llvm;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.accrun.frontend.llvm.LlvmType.Primitive;

/** An operand. */
public sealed interface Value {
    LlvmType type();

    /** As it is spelled after its type. */
    String spelling();

    default String typed() {
        return type() + " " + spelling();
    }

    /** A parameter, or the result of an instruction. */
    record Local(LlvmType type, String name) implements Value {
        @Override
        public String spelling() {
            return name;
        }
    }

    /** The address of a global or a function. */
    record Global(String name) implements Value {
        @Override
        public LlvmType type() {
            return Primitive.POINTER;
        }

        @Override
        public String spelling() {
            return name;
        }
    }

    /** An integer constant: its low 64 bits, sign-extended, and the next 64. */
    record Int(LlvmType type, long value, long high) implements Value {
        public static Int of(int bits, long value) {
            return new Int(new LlvmType.Int(bits), value, value >> (Long.SIZE - 1));
        }

        @Override
        public String spelling() {
            return BigInteger.valueOf(high)
                    .shiftLeft(Long.SIZE)
                    .add(new BigInteger(Long.toUnsignedString(value)))
                    .toString();
        }
    }

    /** A floating constant, rounded to a double. */
    record Real(LlvmType type, double value, String spelling) implements Value {}

    /** Null, or all zeros. */
    record Zero(LlvmType type) implements Value {
        @Override
        public String spelling() {
            return "zeroinitializer";
        }
    }

    /** Undef or poison. */
    record Undefined(LlvmType type) implements Value {
        @Override
        public String spelling() {
            return "undef";
        }
    }

    /** A constant struct, array or vector. */
    record Aggregate(LlvmType type, List<Value> members, String spelling) implements Value {
        /** An array of one or more values of one type. */
        public static Aggregate array(List<? extends Value> members) {
            return new Aggregate(
                    new LlvmType.Sequence(members.size(), members.getFirst().type(), false),
                    List.copyOf(members),
                    members.stream().map(Value::typed).collect(Collectors.joining(", ", "[", "]")));
        }
    }

    /** A constant that nothing looks into: a string, inline assembly, a block's address, a number of an unusual type. */
    record Opaque(LlvmType type, String spelling) implements Value {
        /** Its characters as numbers, if it is a string. */
        public Optional<List<Value>> characters() {
            if (!spelling.startsWith("c\"")) {
                return Optional.empty();
            }
            byte[] bytes = Names.bytes(spelling);
            return Optional.of(IntStream.range(0, bytes.length)
                    .<Value>mapToObj(i -> new Int(type.member(0), bytes[i], 0))
                    .toList());
        }

        /** A C string. */
        public static Opaque string(String text) {
            return new Opaque(
                    new LlvmType.Sequence(
                            text.getBytes(StandardCharsets.UTF_8).length + 1L, new LlvmType.Int(8), false),
                    "c" + Names.quote(text + "\0"));
        }
    }

    /** A constant expression. */
    record Computed(Instruction instruction) implements Value {
        @Override
        public LlvmType type() {
            return instruction.type();
        }

        @Override
        public String spelling() {
            return instruction.toString();
        }
    }
}
