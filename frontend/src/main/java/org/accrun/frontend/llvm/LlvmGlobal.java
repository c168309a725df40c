package org.accrun.frontend.llvm;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A global variable or an alias.
 *
 * @param name as it is spelled
 * @param modifiers the keywords before its type
 * @param initializer as it is spelled; empty if the module only declares it
 * @param variable its {@code DIGlobalVariable}
 */
public record LlvmGlobal(String name, List<String> modifiers, LlvmType type, String initializer, Metadata variable) {
    static LlvmGlobal read(String line, LlvmModule module) {
        Cursor in = new Cursor(line);
        OperandReader reader = new OperandReader(in, module);
        String name = in.name();
        in.expect("=");
        List<String> modifiers = reader.modifiers();
        LlvmType type = reader.type();
        return new LlvmGlobal(
                name, modifiers, type, in.item(), module.attachment(line, "dbg").node("var"));
    }

    public boolean isConstant() {
        return modifiers.contains("constant");
    }

    /** Whether this module holds its storage, which all threads share and may write. */
    public boolean isWritableHere() {
        return isWritable() && !isElsewhere();
    }

    /** Whether it is a variable that all threads share and may write, wherever its storage is. */
    public boolean isWritable() {
        return modifiers.contains("global") && !modifiers.contains("thread_local") && !name.startsWith("@llvm.");
    }

    /** Whether its storage is another file's. */
    public boolean isElsewhere() {
        return initializer.isEmpty() || modifiers.contains("available_externally");
    }

    public boolean isLocal() {
        return modifiers.contains("internal") || modifiers.contains("private");
    }

    /** The bytes before the first zero, if this is a constant string. */
    public Optional<byte[]> string() {
        if (!isConstant() || !(initializer.startsWith("c\"") || initializer.equals("zeroinitializer"))) {
            return Optional.empty();
        }
        byte[] bytes = initializer.startsWith("c") ? Names.bytes(initializer) : new byte[0];
        int length = 0;
        while (length < bytes.length && bytes[length] != 0) {
            length++;
        }
        return Optional.of(Arrays.copyOf(bytes, length));
    }
}
