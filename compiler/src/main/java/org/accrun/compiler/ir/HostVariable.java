package org.accrun.compiler.ir;

/**
 * A variable of the host program that a region uses.
 *
 * @param name as the user wrote it
 * @param typeName its type as the user would write it, for messages
 * @param bytes its size, or 0 when only the launch knows it
 */
public record HostVariable(String name, Kind kind, String typeName, long bytes, Role role) {
    public HostVariable(String name, Kind kind, String typeName, long bytes) {
        this(name, kind, typeName, bytes, Role.ANY);
    }

    /** Whether it is an array, or a pointer to the rows of one. */
    public boolean hasDimensions() {
        return typeName.contains("[") || typeName.contains(", dimension(");
    }

    public HostVariable as(Role other) {
        return new HostVariable(name, kind, typeName, bytes, other);
    }

    /** What is known of a scalar or pointer from the code around the region. */
    public enum Role {
        ANY,
        /** The region does not read the value that it had before, and nothing reads the one that the region leaves. */
        TEMPORARY,
        /** The region does not read the value that it had before, but host code reads it afterwards. */
        RESULT,
        /** It is how far a Fortran array's lower bound or stride is from the usual one, and so mostly 0. */
        OFFSET
    }

    /** The classes of variable that OpenACC's implicit data rules tell apart. */
    public enum Kind {
        /** A number, complex ones included. The region receives its address. */
        SCALAR,
        /** The region receives the address of the pointer. */
        POINTER,
        /** An array or a struct. The region receives its address. */
        AGGREGATE,
        /** Constant data, such as a string literal or a table. The region receives its address. */
        CONSTANT,
        /** The region receives the value itself: {@code this}, or a dimension of a variable-length array. */
        VALUE
    }
}
