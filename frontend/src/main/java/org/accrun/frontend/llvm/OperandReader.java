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
    private static final Map<String, Integer> PRIMITIVE_BYTES = Map.of(
            "void",
            0,
            "metadata",
            0,
            "label",
            0,
            "half",
            2,
            "bfloat",
            2,
            "float",
            4,
            "double",
            8,
            "ptr",
            8,
            "x86_fp80",
            16,
            "fp128",
            16);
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
            "blockaddress");

    private final Cursor in;
    private final LlvmModule module;

    OperandReader(Cursor in, LlvmModule module) {
        this.in = in;
        this.module = module;
    }

    /** The keywords before a type. */
    List<String> modifiers() {
        List<String> words = new ArrayList<>();
        while (Character.isLetter(in.peek()) && !isTypeWord(in.peekWord())) {
            words.add(in.word());
            if (words.getLast().equals("align")) {
                in.number();
            } else if (in.accept("(")) {
                in.items(")");
            }
        }
        return words;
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
            return module.type(in.name());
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

    /** A parameter or an argument: its type and attributes, and its value if it has one. */
    Parameter parameter() {
        LlvmType type = type();
        long alignment = 1;
        long dereferenceable = 0;
        long copiedBytes = 0;
        while (Character.isLetter(in.peek()) && !CONSTANT_WORDS.contains(in.peekWord())) {
            String attribute = in.word();
            String operand = in.accept("(") ? in.items(")").getFirst() : "";
            switch (attribute) {
                case "align" -> alignment = in.number();
                case "dereferenceable" -> dereferenceable = Long.parseLong(operand);
                case "byval" ->
                    copiedBytes = new OperandReader(new Cursor(operand), module)
                            .type()
                            .bytes();
                default -> {}
            }
        }
        Value value = in.sees(",") || in.sees(")") ? new Value.Undefined(type) : value(type);
        return new Parameter(value, alignment, dereferenceable, copiedBytes);
    }

    Value typedValue() {
        return value(type());
    }

    Value value(LlvmType type) {
        char first = in.peek();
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
            case "asm", "blockaddress", "c" -> throw in.unreadable();
            default -> new Value.Computed(new InstructionReader(in, module).constantExpression(word));
        };
    }

    private Value aggregate(LlvmType type) {
        String close = in.accept("<{") ? "}>" : in.accept("<") ? ">" : in.accept("[") ? "]" : "}";
        if (close.equals("}")) {
            in.expect("{");
        }
        List<Value> members = new ArrayList<>();
        while (!in.accept(close)) {
            members.add(typedValue());
            in.accept(",");
        }
        return new Value.Aggregate(type, members);
    }

    private Value number(LlvmType type, String word) {
        if (type instanceof LlvmType.Int) {
            BigInteger value = new BigInteger(word);
            return new Value.Int(type, value.longValue(), value.shiftRight(64).longValue());
        }
        if (type.equals(Primitive.LONG_DOUBLE)) {
            return new Value.Real(type, extended(word));
        }
        if (!type.equals(Primitive.FLOAT) && !type.equals(Primitive.DOUBLE)) {
            throw in.unreadable();
        }
        return new Value.Real(
                type,
                word.startsWith("0x")
                        ? Double.longBitsToDouble(Long.parseUnsignedLong(word.substring(2), 16))
                        : Double.parseDouble(word));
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
