package org.accrun.frontend.llvm;

/**
 * A parameter or an argument. A parameter without a name has an undefined value.
 *
 * @param copiedBytes the size of a struct that it points at and that is passed by value, or 0
 */
public record Parameter(Value value, Keywords attributes, long copiedBytes) {
    public static Parameter of(Value value) {
        return new Parameter(value, Keywords.NONE, 0);
    }

    public long alignment() {
        return attributes.has("align") ? Long.parseLong(attributes.operand("align")) : 1;
    }

    /** How many bytes it is known to point at. */
    public long dereferenceable() {
        return attributes.has("dereferenceable") ? Long.parseLong(attributes.operand("dereferenceable")) : 0;
    }

    public Parameter with(Value other) {
        return new Parameter(other, attributes, copiedBytes);
    }

    public Parameter with(Keywords others) {
        return new Parameter(value, others, copiedBytes);
    }

    /** As an argument is spelled. */
    @Override
    public String toString() {
        return value.type() + " " + attributes + value.spelling();
    }
}
