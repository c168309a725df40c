package org.accrun.compiler.emit.c;

import java.util.LinkedHashSet;
import java.util.Set;
import org.accrun.compiler.ir.Type;

/** What a text defines before its functions. It holds only what the rest of the text has asked for. */
final class Preamble {
    private final Dialect dialect;
    private final Set<String> definitions = new LinkedHashSet<>();
    private boolean usesDoubles;

    Preamble(Dialect dialect) {
        this.dialect = dialect;
    }

    Dialect dialect() {
        return dialect;
    }

    String type(Type type) {
        usesDoubles |= type == Type.F64;
        return dialect.type(type);
    }

    String vector(Type element) {
        String name = type(element) + "x" + WideAccesses.BYTES / element.bytes();
        definitions.add(dialect.vectorTypedef(element, name));
        return name;
    }

    /** Defines a function, once, and returns its name. Each line of the body ends in a newline. */
    String function(String result, String name, String parameters, String body) {
        definitions.add(
                dialect.functionPrefix() + result + " " + name + "(" + parameters + ") {\n" + body.indent(4) + "}");
        return name;
    }

    void enable(String openclExtension) {
        definitions.add("#pragma OPENCL EXTENSION " + openclExtension + " : enable");
    }

    boolean usesDoubles() {
        return usesDoubles;
    }

    String text() {
        StringBuilder text = new StringBuilder(dialect.typedefs(usesDoubles));
        definitions.forEach(definition -> text.append(definition).append('\n'));
        return text.toString();
    }
}
