package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function that a module defines or declares. */
public final class LlvmFunction implements Symbol {
    private final String name;
    private final String firstLine;
    private final List<String> lines;
    private final Definitions definitions;
    private @Nullable Header header;
    private @Nullable List<BasicBlock> blocks;
    private @Nullable List<Reference> references;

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

    /** {@code lines} are those between the braces. */
    LlvmFunction(String firstLine, List<String> lines, Definitions definitions) {
        int start = firstLine.indexOf('@');
        this.name = firstLine.substring(start, Names.end(firstLine, start + 1));
        this.firstLine = firstLine;
        this.lines = lines;
        this.definitions = definitions;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isDefined() {
        return !lines.isEmpty();
    }

    public Header header() {
        if (header == null) {
            header = Header.read(firstLine, definitions);
        }
        return header;
    }

    @Override
    public Keywords keywords() {
        return header().keywords();
    }

    @Override
    public boolean isInComdat() {
        return header().placement().has("comdat");
    }

    public Signature signature() {
        return header().signature();
    }

    public Metadata subprogram() {
        return definitions.attachment(firstLine, "dbg");
    }

    /** The blocks, entry first. */
    public List<BasicBlock> blocks() {
        if (blocks == null) {
            blocks = read();
        }
        return blocks;
    }

    private List<BasicBlock> read() {
        List<BasicBlock> read = new ArrayList<>();
        for (int at = 0, end; at < lines.size(); at = end) {
            String line = lines.get(at);
            end = at + 1;
            while (end < lines.size() && continues(lines.get(end))) {
                end++;
            }
            int afterLabel = Names.end(line, 0);
            if (line.startsWith(":", afterLabel)) {
                read.add(new BasicBlock("%" + line.substring(0, afterLabel), new ArrayList<>()));
            } else if (!line.isEmpty()) {
                if (read.isEmpty()) {
                    read.add(new BasicBlock(unnamedEntry(), new ArrayList<>()));
                }
                String text = end == at + 1 ? line : String.join("\n", lines.subList(at, end));
                read.getLast().instructions().add(InstructionReader.read(text, definitions));
            }
        }
        return read;
    }

    /** A {@code switch}, an {@code invoke} and a {@code landingpad} span lines. */
    private static boolean continues(String line) {
        return line.startsWith("  ]") || (line.startsWith("    ") && !isDebugRecord(line));
    }

    private static boolean isDebugRecord(String line) {
        return line.startsWith("    #dbg_");
    }

    /** An entry block without a label has the first number that no parameter has. */
    private String unnamedEntry() {
        return "%"
                + signature().parameters().stream()
                        .filter(p -> !(p.value() instanceof Value.Local local)
                                || Character.isDigit(local.name().charAt(1)))
                        .count();
    }

    /** All but the debug records. */
    public Stream<Instruction> instructions() {
        return blocks().stream()
                .flatMap(block -> block.instructions().stream())
                .filter(instruction -> !instruction.isDebugRecord());
    }

    /** The functions and globals that its instructions name, in order. These are found without parsing it. */
    public List<Reference> references() {
        if (references == null) {
            references = lines.stream()
                    .filter(line -> !isDebugRecord(line))
                    .flatMap(line -> Names.references(line).stream())
                    .toList();
        }
        return references;
    }

    public boolean refersTo(Predicate<String> symbol) {
        return references().stream().anyMatch(reference -> symbol.test(reference.name()));
    }

    /** Its calls of the function whose name is spelled so. */
    public Stream<Instruction> callsOf(String function) {
        return refersTo(function::equals) ? instructions().filter(call -> call.calls(function)) : Stream.empty();
    }

    /** How many loops the source has in it, and how many lines it takes. These too are found without parsing it. */
    public long loops() {
        return lines.stream()
                .filter(line -> !Names.attached(line, "llvm.loop").isEmpty())
                .count();
    }

    public int size() {
        return lines.size();
    }

    public LlvmFunction with(Header other) {
        LlvmFunction edited = new LlvmFunction(other.toString(), lines, definitions);
        edited.blocks = blocks;
        return edited;
    }

    public LlvmFunction with(List<BasicBlock> others) {
        List<String> printed = new ArrayList<>();
        for (BasicBlock block : others) {
            printed.add(block.label().substring(1) + ":");
            block.instructions().forEach(instruction -> printed.add(instruction.toString()));
        }
        LlvmFunction edited = new LlvmFunction(firstLine, printed, definitions);
        edited.blocks = others;
        return edited;
    }

    /** A declaration of its name, for a module in which nothing calls it. */
    public LlvmFunction nameOnly() {
        return new LlvmFunction("declare void " + name + "()", List.of(), definitions);
    }

    /** A place to write blocks for it. No name in the function may begin with {@code prefix}. */
    public LlvmCode newCode(String prefix) {
        return new LlvmCode(prefix, definitions);
    }

    /** With the code that {@code rewriter} adds for each instruction and debug record. */
    public LlvmFunction rewrite(String prefix, BiConsumer<Instruction, LlvmCode> rewriter) {
        LlvmCode code = newCode(prefix);
        for (BasicBlock block : blocks()) {
            code.begin(block.label());
            block.instructions().forEach(instruction -> rewriter.accept(instruction, code));
        }
        return code.blocks().equals(blocks()) ? this : with(code.blocks());
    }

    public LlvmFunction mapInstructions(UnaryOperator<Instruction> change) {
        return rewrite("", (instruction, code) -> code.add(change.apply(instruction)));
    }

    /** With more instructions before its last. */
    public LlvmFunction endingWith(List<String> instructions) {
        List<BasicBlock> others = new ArrayList<>(blocks());
        List<Instruction> last = new ArrayList<>(others.getLast().instructions());
        last.addAll(
                last.size() - 1, instructions.stream().map(newCode("")::read).toList());
        others.add(new BasicBlock(others.removeLast().label(), last));
        return with(others);
    }

    @Override
    public LlvmFunction renamed(Map<String, String> names) {
        return new LlvmFunction(Names.replace(firstLine, names), renamed(lines, names), definitions);
    }

    /** Its own name stays, even if it is among those that its instructions now know by others. */
    public LlvmFunction redirected(Map<String, String> names) {
        return refersTo(names::containsKey) ? new LlvmFunction(firstLine, renamed(lines, names), definitions) : this;
    }

    private static List<String> renamed(List<String> lines, Map<String, String> names) {
        return lines.stream().map(line -> Names.replace(line, names)).toList();
    }

    @Override
    public void print(StringBuilder out) {
        out.append(firstLine).append('\n');
        lines.forEach(line -> out.append(line).append('\n'));
        out.append(isDefined() ? "}\n" : "");
    }
}
