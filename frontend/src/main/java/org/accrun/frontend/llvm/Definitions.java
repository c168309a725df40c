package org.accrun.frontend.llvm;

import java.util.HashMap;
import java.util.Map;

/** The named types and the metadata of a module, which all that is made from the module shares. */
final class Definitions {
    private final Map<String, String> lines = new HashMap<>();
    private final Map<String, LlvmType> types = new HashMap<>();
    private final Map<String, Metadata> metadata = new HashMap<>();

    void add(String line) {
        lines.put(line.substring(0, Names.end(line, 1)), line);
    }

    LlvmType type(String name) {
        LlvmType type = types.get(name);
        if (type == null) {
            Cursor in = definition(name);
            in.expect("type");
            type = new OperandReader(in, this).type(name);
            types.put(name, type);
        }
        return type;
    }

    /** The node that a reference such as {@code !12} names, or that is spelled in place. */
    Metadata metadata(String reference) {
        if (lines.containsKey(reference)) {
            return metadata.computeIfAbsent(
                    reference, _ -> Metadata.parse(definition(reference).item(), this));
        }
        return reference.startsWith("!DI") || reference.startsWith("!{")
                ? Metadata.parse(reference, this)
                : Metadata.NONE;
    }

    /** The node that a line has attached under this name. */
    Metadata attachment(String line, String name) {
        return metadata(Names.attached(line, name));
    }

    private Cursor definition(String name) {
        Cursor in = new Cursor(lines.getOrDefault(name, name));
        in.name();
        in.expect("=");
        return in;
    }
}
