package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function that a module defines or declares. */
public final class LlvmFunction {
    private final String name;
    private final List<String> lines;
    private final LlvmModule module;
    private @Nullable Signature signature;
    private @Nullable List<BasicBlock> blocks;

    /** What a function takes and gives. */
    public record Signature(LlvmType result, List<Parameter> parameters, boolean variadic) {
        /** The result's type, and then those of the parameters. */
        public List<LlvmType> types() {
            return Stream.concat(
                            Stream.of(result),
                            parameters.stream().map(p -> p.value().type()))
                    .toList();
        }
    }

    LlvmFunction(String name, List<String> lines, LlvmModule module) {
        this.name = name;
        this.lines = lines;
        this.module = module;
    }

    /** Its name as it is spelled. */
    public String name() {
        return name;
    }

    public boolean isDefined() {
        return lines.size() > 1;
    }

    /** All of its text, from the header to the closing brace. */
    public List<String> lines() {
        return lines;
    }

    /** The text between the braces. */
    public List<String> body() {
        return isDefined() ? lines.subList(1, lines.size() - 1) : List.of();
    }

    public Metadata subprogram() {
        return module.attachment(lines.getFirst(), "dbg");
    }

    public Signature signature() {
        if (signature == null) {
            Cursor in = new Cursor(lines.getFirst());
            OperandReader reader = new OperandReader(in, module);
            in.word();
            while (in.sees("!")) {
                in.name();
            }
            reader.modifiers();
            LlvmType result = reader.type();
            in.name();
            in.expect("(");
            List<Parameter> parameters = new ArrayList<>();
            while (!in.sees(")") && !in.sees("...")) {
                parameters.add(reader.parameter());
                in.accept(",");
            }
            signature = new Signature(result, parameters, in.sees("..."));
        }
        return signature;
    }

    /** The keywords and the result's type, which stand before its name. */
    public List<String> keywords() {
        return List.of(
                lines.getFirst().substring(0, lines.getFirst().indexOf('@')).split(" "));
    }

    /** Whether no other file can name it. */
    public boolean isLocal() {
        return keywords().contains("internal") || keywords().contains("private");
    }

    /** Each parameter as it is spelled, with its attributes and its name. */
    public List<String> spelledParameters() {
        Cursor in = new Cursor(lines.getFirst().substring(lines.getFirst().indexOf(name + "(") + name.length() + 1));
        return in.items(")");
    }

    /** The blocks, entry first. Of an instruction that spans lines, such as {@code switch}, only the first is read. */
    public List<BasicBlock> blocks() {
        if (blocks == null) {
            blocks = new ArrayList<>();
            for (String line : body()) {
                if (isLabel(line)) {
                    blocks.add(new BasicBlock(label(line), new ArrayList<>()));
                } else if (isInstruction(line) || isDebugRecord(line)) {
                    if (blocks.isEmpty()) {
                        blocks.add(new BasicBlock(unnamedEntry(), new ArrayList<>()));
                    }
                    blocks.getLast().instructions().add(module.instruction(line));
                }
            }
        }
        return blocks;
    }

    /** An entry block without a label has the first number that no parameter has. */
    public String unnamedEntry() {
        return "%"
                + signature().parameters().stream()
                        .filter(p -> p.value() instanceof Value.Local local
                                && Character.isDigit(local.name().charAt(1)))
                        .count();
    }

    public static boolean isLabel(String line) {
        return !line.isEmpty() && line.charAt(0) != ' ' && line.charAt(0) != ';';
    }

    /** The label on this line, as a branch to it spells it. */
    public static String label(String line) {
        return "%" + line.substring(0, Names.end(line, 0));
    }

    /** Whether an instruction begins on this line. */
    public static boolean isInstruction(String line) {
        return line.startsWith("  ") && line.charAt(2) != ' ' && line.charAt(2) != ']';
    }

    public static boolean isDebugRecord(String line) {
        return line.startsWith("    #dbg_");
    }
}
