package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.LlvmType.Primitive;

/** Reads one instruction. */
final class InstructionReader {
    private static final LlvmType BIT = new LlvmType.Int(1);
    private static final Set<String> ATOMIC = Set.of("atomicrmw", "cmpxchg", "fence");
    private static final Pattern ORDERING = Pattern.compile("acquire|release|acq_rel|seq_cst");

    private final Cursor in;
    private final Definitions definitions;
    private final OperandReader reader;
    private final List<Value> operands = new ArrayList<>();
    private final List<String> labels = new ArrayList<>();
    private final List<InstructionText.Span> operandSpans = new ArrayList<>();
    private final List<InstructionText.Span> labelSpans = new ArrayList<>();
    private final List<Parameter> parameters = new ArrayList<>();
    private LlvmType subject = Primitive.VOID;
    private InstructionText.Span typeSpan = InstructionText.Span.NONE;
    private InstructionText.Span argumentsSpan = InstructionText.Span.NONE;

    InstructionReader(Cursor in, Definitions definitions) {
        this.in = in;
        this.definitions = definitions;
        this.reader = new OperandReader(in, definitions);
    }

    static Instruction read(String text, Definitions definitions) {
        InstructionReader reader = new InstructionReader(new Cursor(text), definitions);
        return reader.in.sees("#") ? reader.debugRecord(text) : reader.instruction(text);
    }

    private Instruction instruction(String text) {
        String result = in.sees("%") ? in.name() : "";
        in.accept("=");
        List<String> modifiers = new ArrayList<>();
        if (in.peekWord().endsWith("tail")) {
            modifiers.add(in.word());
        }
        String opcode = in.word();
        try {
            modifiers.addAll(
                    opcode.equals("fence") ? List.of() : reader.keywords().words());
            LlvmType type = operands(opcode);
            if (modifiers.contains("atomic") || ATOMIC.contains(opcode)) {
                modifiers.addAll(
                        0,
                        ORDERING.matcher(text.substring(in.position()))
                                .results()
                                .map(MatchResult::group)
                                .toList());
            }
            boolean assembly =
                    (opcode.equals("call") || opcode.equals("invoke")) && operands.getFirst() instanceof Value.Opaque;
            return build(result, assembly ? "asm" : opcode, modifiers, type, text);
        } catch (UnreadableIr _) {
            InstructionReader names = new InstructionReader(in, definitions);
            for (Names.Mention global : Names.mentions(text, "@")) {
                names.operands.add(new Value.Global(global.name()));
                names.operandSpans.add(new InstructionText.Span(global.start(), global.end()));
            }
            names.targets(text);
            return names.build(result, Instruction.UNREADABLE, List.of(opcode), Primitive.VOID, text);
        }
    }

    /** Its opcode has been read from {@code start} on. */
    Instruction constantExpression(String opcode, int start) {
        in.keywords(Set.of());
        in.expect("(");
        LlvmType type = opcode.equals("getelementptr") ? operands(opcode) : typedOperands();
        in.expect(")");
        return build("", opcode, List.of(), type, in.since(start));
    }

    /** One that gives a whole variable has the value as its operand, and the variable in the place of a call's arguments. */
    private Instruction debugRecord(String text) {
        String opcode = in.name();
        in.expect("(");
        int start = in.position();
        List<String> items = in.items(")");
        String value = items.getFirst();
        int local = value.lastIndexOf(" %") + 1;
        if (local > 1 && items.size() == 4 && items.get(2).equals("!DIExpression()")) {
            operands.add(new OperandReader(new Cursor(value), definitions).typedValue());
            operandSpans.add(new InstructionText.Span(start + local, start + value.length()));
            int variable = text.indexOf(items.get(1), start + value.length());
            argumentsSpan =
                    new InstructionText.Span(variable, variable + items.get(1).length());
        }
        return build("", opcode, List.of(), Primitive.VOID, text);
    }

    private Instruction build(String result, String opcode, List<String> modifiers, LlvmType type, String text) {
        return new Instruction(
                result,
                opcode,
                modifiers,
                type,
                subject,
                operands,
                labels,
                parameters,
                new InstructionText(text, definitions, operandSpans, labelSpans, typeSpan, argumentsSpan));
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
                    "addrspacecast",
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
            case "call", "invoke", "callbr" -> call();
            case "br", "switch", "indirectbr" -> branch();
            case "ret", "resume" -> in.accept("void") ? Primitive.VOID : typedOperands();
            case "landingpad" -> reader.type();
            case "unreachable", "fence" -> Primitive.VOID;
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
        operand(type);
        in.expect(",");
        operand(type);
        return type;
    }

    private Value operand(LlvmType type) {
        int start = in.position();
        operands.add(reader.value(type));
        operandSpans.add(new InstructionText.Span(start, in.end()));
        return operands.getLast();
    }

    private void label() {
        int start = in.position();
        labels.add(in.name());
        labelSpans.add(new InstructionText.Span(start, in.end()));
    }

    /** Gives the type that follows {@code to}, or else that of the first operand. */
    private LlvmType typedOperands() {
        do {
            operand(Character.isDigit(in.peek()) ? new LlvmType.Int(32) : reader.type());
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
            operand(type);
            in.expect(",");
            label();
            in.expect("]");
        } while (hasMoreOperands());
        return type;
    }

    private LlvmType call() {
        int start = in.position();
        LlvmType type = reader.type();
        typeSpan = new InstructionText.Span(start, in.end());
        if (in.accept("(")) {
            List<LlvmType> named = new ArrayList<>();
            while (!in.accept(")")) {
                if (in.accept("...")) {
                    subject = new LlvmType.Variadic(named);
                } else {
                    named.add(reader.type());
                    in.accept(",");
                }
            }
        }
        operand(Primitive.POINTER);
        in.expect("(");
        start = in.position();
        while (!in.sees(")")) {
            if (in.accept("metadata") || in.sees("...")) {
                in.item();
            } else {
                LlvmType passed = reader.type();
                Keywords attributes = reader.attributes();
                parameters.add(reader.parameter(operand(passed), attributes));
            }
            in.accept(",");
        }
        argumentsSpan = new InstructionText.Span(start, in.position());
        targets(in.text());
        return type;
    }

    /** The constants of a {@code switch} are not read. */
    private LlvmType branch() {
        if (!in.sees("label")) {
            operand(reader.type());
        }
        targets(in.text());
        return Primitive.VOID;
    }

    private void targets(String text) {
        if (text.contains("label %")) {
            for (Names.Mention mention : Names.mentions(text, "%")) {
                if (text.startsWith("label ", mention.start() - "label ".length())) {
                    labels.add(mention.name());
                    labelSpans.add(new InstructionText.Span(mention.start(), mention.end()));
                }
            }
        }
    }
}
