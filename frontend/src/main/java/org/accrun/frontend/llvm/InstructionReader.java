package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.List;
import org.accrun.frontend.llvm.LlvmType.Primitive;

/** Reads one instruction. */
final class InstructionReader {
    private static final LlvmType BIT = new LlvmType.Int(1);

    private final Cursor in;
    private final LlvmModule module;
    private final OperandReader reader;
    private final List<Value> operands = new ArrayList<>();
    private final List<String> labels = new ArrayList<>();
    private final List<Long> alignments = new ArrayList<>();
    private final List<Parameter> parameters = new ArrayList<>();
    private LlvmType subject = Primitive.VOID;
    private Metadata location = Metadata.NONE;
    private Metadata about = Metadata.NONE;

    InstructionReader(Cursor in, LlvmModule module) {
        this.in = in;
        this.module = module;
        this.reader = new OperandReader(in, module);
    }

    static Instruction read(String line, LlvmModule module) {
        InstructionReader reader = new InstructionReader(new Cursor(line), module);
        if (reader.in.sees("#")) {
            return reader.debugRecord();
        }
        reader.location = module.attachment(line, "dbg");
        reader.about = module.attachment(line, "llvm.loop");
        return reader.instruction();
    }

    private Instruction instruction() {
        String result = in.sees("%") ? in.name() : "";
        in.accept("=");
        String opcode = in.word();
        if (opcode.endsWith("tail")) {
            opcode = in.word();
        }
        try {
            List<String> modifiers = reader.modifiers();
            LlvmType type = operands(opcode);
            trailer();
            return build(result, opcode, modifiers, type);
        } catch (UnreadableIr _) {
            String what = in.sees("sideeffect") || in.sees("\"") ? "asm" : opcode;
            return build(result, Instruction.UNREADABLE, List.of(what), Primitive.VOID);
        }
    }

    Instruction constantExpression(String opcode) {
        while (!in.accept("(")) {
            if (in.word().equals("inrange") && in.accept("(")) {
                in.items(")");
            }
        }
        LlvmType type = opcode.equals("getelementptr") ? operands(opcode) : typedOperands();
        in.expect(")");
        return build("", opcode, List.of(), type);
    }

    private Instruction debugRecord() {
        String opcode = in.name();
        in.expect("(");
        List<String> items = in.items(")");
        int local = items.getFirst().lastIndexOf(" %");
        if (local > 0 && items.size() == 4 && items.get(2).equals("!DIExpression()")) {
            operands.add(new OperandReader(new Cursor(items.getFirst()), module).typedValue());
            about = module.metadata(items.get(1));
        }
        return build("", opcode, List.of(), Primitive.VOID);
    }

    private Instruction build(String result, String opcode, List<String> modifiers, LlvmType type) {
        return new Instruction(
                result, opcode, modifiers, type, subject, operands, labels, alignments, parameters, location, about);
    }

    /** Reads the operands, and gives the type of the result. */
    private LlvmType operands(String opcode) {
        return switch (opcode) {
            case "add",
                    "sub",
                    "mul",
                    "sdiv",
                    "udiv",
                    "srem",
                    "urem",
                    "and",
                    "or",
                    "xor",
                    "shl",
                    "lshr",
                    "ashr",
                    "fadd",
                    "fsub",
                    "fmul",
                    "fdiv",
                    "frem" -> pair();
            case "icmp", "fcmp" ->
                pair() instanceof LlvmType.Sequence lanes ? new LlvmType.Sequence(lanes.count(), BIT, true) : BIT;
            case "trunc",
                    "zext",
                    "sext",
                    "fptrunc",
                    "fpext",
                    "fptoui",
                    "fptosi",
                    "uitofp",
                    "sitofp",
                    "ptrtoint",
                    "inttoptr",
                    "bitcast",
                    "fneg",
                    "freeze",
                    "insertelement",
                    "insertvalue" -> typedOperands();
            case "select", "atomicrmw", "cmpxchg", "extractelement", "extractvalue", "shufflevector", "store" -> {
                typedOperands();
                yield resultOf(opcode);
            }
            case "alloca", "getelementptr", "load" -> {
                subject = reader.type();
                if (hasMoreOperands()) {
                    typedOperands();
                }
                yield opcode.equals("load") ? subject : Primitive.POINTER;
            }
            case "phi" -> phi();
            case "call", "invoke" -> call();
            case "br" -> branch();
            case "ret" -> in.accept("void") ? Primitive.VOID : typedOperands();
            case "unreachable" -> Primitive.VOID;
            default -> throw in.unreadable();
        };
    }

    private LlvmType resultOf(String opcode) {
        LlvmType first = operands.getFirst().type();
        return switch (opcode) {
            case "store" -> Primitive.VOID;
            case "cmpxchg" -> LlvmType.Struct.of("", List.of(operands.get(1).type(), BIT), false);
            case "extractelement" -> first.member(0);
            case "shufflevector" ->
                new LlvmType.Sequence(((LlvmType.Sequence) operands.get(2).type()).count(), first.member(0), true);
            case "extractvalue" -> {
                LlvmType type = first;
                for (Value index : operands.subList(1, operands.size())) {
                    type = type.member(((Value.Int) index).value());
                }
                yield type;
            }
            default -> operands.get(1).type();
        };
    }

    private LlvmType pair() {
        LlvmType type = reader.type();
        operands.add(reader.value(type));
        in.expect(",");
        operands.add(reader.value(type));
        return type;
    }

    /** Gives the type that follows {@code to}, or else that of the first operand. */
    private LlvmType typedOperands() {
        do {
            operands.add(Character.isDigit(in.peek()) ? reader.value(new LlvmType.Int(32)) : reader.typedValue());
        } while (hasMoreOperands());
        return in.accept("to ") ? reader.type() : operands.getFirst().type();
    }

    private boolean hasMoreOperands() {
        return !in.sees(", align") && !in.sees(", !") && in.accept(",");
    }

    private LlvmType phi() {
        LlvmType type = reader.type();
        do {
            in.expect("[");
            operands.add(reader.value(type));
            in.expect(",");
            labels.add(in.name());
            in.expect("]");
        } while (hasMoreOperands());
        return type;
    }

    private LlvmType call() {
        LlvmType type = reader.type();
        if (in.accept("(")) {
            in.items(")");
        }
        operands.add(reader.value(Primitive.POINTER));
        alignments.add(1L);
        in.expect("(");
        while (!in.accept(")")) {
            if (in.accept("metadata")) {
                in.item();
            } else {
                Parameter argument = reader.parameter();
                operands.add(argument.value());
                parameters.add(argument);
                alignments.add(argument.alignment());
            }
            in.accept(",");
        }
        return type;
    }

    private LlvmType branch() {
        do {
            if (in.accept("label")) {
                labels.add(in.name());
            } else {
                operands.add(reader.typedValue());
            }
        } while (hasMoreOperands());
        return Primitive.VOID;
    }

    /** Skips atomic orderings and call attributes, and reads the alignment. */
    private void trailer() {
        in.item();
        if (in.accept(", align")) {
            alignments.add(in.number());
        }
    }
}
