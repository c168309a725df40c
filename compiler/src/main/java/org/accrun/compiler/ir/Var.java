package org.accrun.compiler.ir;

/**
 * A mutable variable of one function or kernel. It needs no declaration, and its value is arbitrary until assigned.
 *
 * @param name the user's name for it, or empty for a temporary
 * @param id unique in its function
 */
public record Var(String name, int id, Type type) implements Expr {
    @Override
    public boolean equals(Object other) {
        return other instanceof Var that && id == that.id && type == that.type;
    }

    @Override
    public int hashCode() {
        return id;
    }
}
