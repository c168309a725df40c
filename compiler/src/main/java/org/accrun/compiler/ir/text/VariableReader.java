package org.accrun.compiler.ir.text;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * The variables of one function as they are read. One that is written without a number gets the number after the highest
 * so far.
 */
final class VariableReader {
    /** A variable as written, whose type may still be unknown. */
    record Mention(String name, int id, @Nullable Type type) {}

    private final Cursor in;
    private final Map<String, Integer> implicitIds = new HashMap<>();
    private final Set<Integer> implicit = new HashSet<>();
    private final Map<Integer, Var> variables = new HashMap<>();
    private int nextId;

    VariableReader(Cursor in) {
        this.in = in;
    }

    Var read() {
        return resolve(mention(), null);
    }

    Mention mention() {
        boolean temporary = in.take('$');
        String name = temporary ? "" : in.name();
        int id = temporary || in.takeAdjacent('.') ? explicitId() : implicitId(name);
        nextId = Math.max(nextId, id + 1);
        if (in.takeAdjacent(':')) {
            return new Mention(
                    name, id, resolve(new Mention(name, id, in.type()), null).type());
        }
        Var known = variables.get(id);
        return new Mention(name, id, known == null ? null : known.type());
    }

    /** The variable, which has the type {@code inferred} if the text has not given it one. */
    Var resolve(Mention mention, @Nullable Type inferred) {
        Type type = mention.type() == null ? inferred : mention.type();
        if (type == null) {
            throw in.error("a variable needs its type where it first appears, as in " + mention.name() + ":i32");
        }
        Var known = variables.get(mention.id());
        if (known == null || known.type() != type) {
            known = new Var(mention.name(), mention.id(), type);
            variables.put(mention.id(), known);
        }
        return known;
    }

    private int explicitId() {
        int id = in.integer();
        if (implicit.contains(id)) {
            throw in.error("an earlier variable has the number " + id);
        }
        return id;
    }

    private int implicitId(String name) {
        Integer known = implicitIds.putIfAbsent(name, nextId);
        if (known != null) {
            return known;
        }
        implicit.add(nextId);
        return nextId;
    }
}
