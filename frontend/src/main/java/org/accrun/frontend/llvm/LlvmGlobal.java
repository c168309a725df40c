package org.accrun.frontend.llvm;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A global variable or an alias. */
public final class LlvmGlobal implements Symbol {
    private final String name;
    private final String line;
    private final Definitions definitions;
    private @Nullable Parts parts;

    /** The type begins at {@code typeStart}, and the section, the alignment and the like at {@code rest}. */
    private record Parts(Keywords keywords, int typeStart, LlvmType type, String initializer, int rest) {}

    LlvmGlobal(String line, Definitions definitions) {
        this.name = line.substring(0, Names.end(line, 1));
        this.line = line;
        this.definitions = definitions;
    }

    private Parts parts() {
        if (parts == null) {
            Cursor in = new Cursor(line);
            OperandReader reader = new OperandReader(in, definitions);
            in.name();
            in.expect("=");
            parts = new Parts(reader.keywords(), in.position(), reader.type(), in.item(), in.position());
        }
        return parts;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Keywords keywords() {
        return parts().keywords();
    }

    public LlvmType type() {
        return parts().type();
    }

    /** As it is spelled; empty if the module only declares it. */
    public String initializer() {
        return parts().initializer();
    }

    /** The initializer, if there is one. */
    public Value value() {
        return new OperandReader(new Cursor(initializer()), definitions).value(type());
    }

    /** The symbols that the initializer names, in order. */
    public List<String> pointers() {
        return Names.references(initializer()).stream().map(Reference::name).toList();
    }

    /** The same, or what an alias stands for. */
    public List<String> targets() {
        return Names.references(line).stream().skip(1).map(Reference::name).toList();
    }

    /** Its {@code DIGlobalVariable}. */
    public Metadata variable() {
        return definitions.attachment(line, "dbg").node("var");
    }

    /** What it asks for, or 0. */
    public long alignment() {
        return Names.alignment(line.substring(parts().rest()));
    }

    @Override
    public boolean isDefined() {
        return !initializer().isEmpty() || keywords().has("alias");
    }

    @Override
    public boolean isInComdat() {
        return line.indexOf(", comdat", parts().rest()) >= 0;
    }

    public boolean isConstant() {
        return keywords().has("constant");
    }

    public boolean isThreadLocal() {
        return keywords().has("thread_local");
    }

    /** Whether all its bytes are zero at first. */
    public boolean isZero() {
        return List.of("zeroinitializer", "null", "0").contains(initializer());
    }

    /** Whether this module holds its storage, which all threads share and may write. */
    public boolean isWritableHere() {
        return isWritable() && !isElsewhere();
    }

    /** Whether it is a variable that all threads share and may write, wherever its storage is. */
    public boolean isWritable() {
        return keywords().has("global") && !isThreadLocal() && !name.startsWith("@llvm.");
    }

    /** Whether its storage is another file's. */
    public boolean isElsewhere() {
        return initializer().isEmpty() || keywords().has("available_externally");
    }

    /** The bytes before the first zero, if this is a constant string. */
    public Optional<byte[]> string() {
        if (!isConstant() || !(initializer().startsWith("c\"") || initializer().equals("zeroinitializer"))) {
            return Optional.empty();
        }
        byte[] bytes = initializer().startsWith("c") ? Names.bytes(initializer()) : new byte[0];
        int length = 0;
        while (length < bytes.length && bytes[length] != 0) {
            length++;
        }
        return Optional.of(Arrays.copyOf(bytes, length));
    }

    public LlvmGlobal with(Keywords others) {
        return defined(others + line.substring(parts().typeStart()));
    }

    public LlvmGlobal holding(Value value) {
        return defined(keywords() + value.typed() + line.substring(parts().rest()));
    }

    /** A global of the same name, for which {@code definition} follows the equals sign. */
    public LlvmGlobal defined(String definition) {
        return new LlvmGlobal(name + " = " + definition, definitions);
    }

    @Override
    public LlvmGlobal renamed(Map<String, String> names) {
        return new LlvmGlobal(Names.replace(line, names), definitions);
    }

    @Override
    public void print(StringBuilder out) {
        out.append(line).append('\n');
    }
}
