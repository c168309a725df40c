package org.accrun.frontend.llvm;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.accrun.frontend.llvm.LlvmType.Primitive;

/** Reads types, attributes and values. */
final class OperandReader {
    private static final Map<String, Integer> PRIMITIVE_BYTES = Map.ofEntries(
            Map.entry("void", 0),
            Map.entry("metadata", 0),
            Map.entry("label", 0),
            Map.entry("token", 0),
            Map.entry("half", 2),
            Map.entry("bfloat", 2),
            Map.entry("float", 4),
            Map.entry("double", 8),
            Map.entry("ptr", 8),
            Map.entry("x86_mmx", 8),
            Map.entry("x86_amx", 1024),
            Map.entry("x86_fp80", 16),
            Map.entry("fp128", 16));
    private static final Set<String> CONSTANT_WORDS = Set.of(
            "true",
            "false",
            "null",
            "zeroinitializer",
            "undef",
            "poison",
            "asm",
            "getelementptr",
            "ptrtoint",
            "inttoptr",
            "bitcast",
            "trunc",
            "add",
            "sub",
            "mul",
            "xor",
            "addrspacecast",
            "c",
            "splat",
            "none",
            "dso_local_equivalent",
            "blockaddress");

    private final Cursor in;
    private final Definitions definitions;

    OperandReader(Cursor in, Definitions definitions) {
        this.in = in;
        this.definitions = definitions;
    }

    /** The keywords before a type. */
    Keywords keywords() {
        List<String> words = new ArrayList<>();
        while (Character.isLetter(in.peek()) && !isTypeWord(in.peekWord())) {
            words.add(in.keyword());
        }
        return new Keywords(words);
    }

    private static boolean isTypeWord(String word) {
        return PRIMITIVE_BYTES.containsKey(word)
                || (word.length() > 1 && word.charAt(0) == 'i' && Character.isDigit(word.charAt(1)));
    }

    LlvmType type() {
        return type("");
    }

    /** A type, which is given {@code name} if it is a struct. */
    LlvmType type(String name) {
        if (in.sees("%")) {
            return definitions.type(in.name());
        }
        if (in.sees("{") || in.sees("<{")) {
            return struct(name);
        }
        if (in.sees("[") || in.sees("<")) {
            boolean vector = !in.accept("[") && in.accept("<");
            long count = in.number();
            in.expect("x");
            LlvmType element = type();
            in.expect(vector ? ">" : "]");
            return new LlvmType.Sequence(count, element, vector);
        }
        String word = in.word();
        if (in.sees("addrspace(")) {
            return new LlvmType.Primitive(word + " " + in.keyword(), LlvmType.Primitive.POINTER.bytes());
        }
        return isTypeWord(word) && word.charAt(0) == 'i'
                ? new LlvmType.Int(Integer.parseInt(word.substring(1)))
                : new LlvmType.Primitive(word, PRIMITIVE_BYTES.getOrDefault(word, 0));
    }

    private LlvmType struct(String name) {
        boolean packed = in.accept("<");
        in.expect("{");
        String close = packed ? "}>" : "}";
        List<LlvmType> fields = new ArrayList<>();
        StringJoiner spelling = new StringJoiner(", ", packed ? "<{" : "{", close);
        while (!in.accept(close)) {
            fields.add(type());
            spelling.add(fields.getLast().toString());
            in.accept(",");
        }
        return LlvmType.Struct.of(name.isEmpty() ? spelling.toString() : name, fields, packed);
    }

    /** Those between the type and the value of a parameter or an argument. */
    Keywords attributes() {
        return in.keywords(CONSTANT_WORDS);
    }

    Parameter parameter(Value value, Keywords attributes) {
        String copied = attributes.operand("byval");
        return new Parameter(
                value,
                attributes,
                copied.isEmpty()
                        ? 0
                        : new OperandReader(new Cursor(copied), definitions)
                                .type()
                                .bytes());
    }

    Value typedValue() {
        return value(type());
    }

    Value value(LlvmType type) {
        char first = in.peek();
        int start = in.position();
        if (first == '%') {
            return new Value.Local(type, in.name());
        }
        if (first == '@') {
            return new Value.Global(in.name());
        }
        if (first == '-' || Character.isDigit(first)) {
            return number(type, in.word());
        }
        if (!Character.isLetter(first)) {
            return aggregate(type);
        }
        String word = in.word();
        return switch (word) {
            case "true" -> new Value.Int(type, 1, 0);
            case "false" -> new Value.Int(type, 0, 0);
            case "null", "zeroinitializer" -> new Value.Zero(type);
            case "undef", "poison" -> new Value.Undefined(type);
            case "asm" -> {
                in.keywords(Set.of());
                in.expect(",");
                in.quoted();
                yield new Value.Opaque(type, in.since(start));
            }
            case "c", "none", "splat", "blockaddress", "dso_local_equivalent" -> {
                in.item();
                yield new Value.Opaque(type, in.since(start));
            }
            default -> new Value.Computed(new InstructionReader(in, definitions).constantExpression(word, start));
        };
    }

    private Value aggregate(LlvmType type) {
        int start = in.position();
        String close = in.accept("<{") ? "}>" : in.accept("<") ? ">" : in.accept("[") ? "]" : "}";
        if (close.equals("}")) {
            in.expect("{");
        }
        List<Value> members = new ArrayList<>();
        while (!in.accept(close)) {
            members.add(typedValue());
            in.accept(",");
        }
        return new Value.Aggregate(type, members, in.since(start));
    }

    private Value number(LlvmType type, String word) {
        if (type instanceof LlvmType.Int) {
            BigInteger value = new BigInteger(word);
            return value.bitLength() < 128
                    ? new Value.Int(
                            type, value.longValue(), value.shiftRight(64).longValue())
                    : new Value.Opaque(type, word);
        }
        if (type.equals(Primitive.LONG_DOUBLE)) {
            return new Value.Real(type, extended(word), word);
        }
        if (!type.equals(Primitive.FLOAT) && !type.equals(Primitive.DOUBLE)) {
            return new Value.Opaque(type, word);
        }
        return new Value.Real(
                type,
                word.startsWith("0x")
                        ? Double.longBitsToDouble(Long.parseUnsignedLong(word.substring(2), 16))
                        : Double.parseDouble(word),
                word);
    }

    /** 0xK, four digits of sign and exponent, and sixteen of a significand whose leading bit is explicit. */
    private static double extended(String word) {
        int head = Integer.parseInt(word, 3, 7, 16);
        BigInteger significand = new BigInteger(word.substring(7), 16);
        int exponent = head & 0x7fff;
        double magnitude = exponent == 0x7fff && significand.bitCount() > 1
                ? Double.NaN
                : Math.scalb(significand.doubleValue(), exponent - 16383 - 63);
        return head == exponent ? magnitude : -magnitude;
    }
}
