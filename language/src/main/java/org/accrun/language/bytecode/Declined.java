package org.accrun.language.bytecode;

/** A unit cannot be bytecode, and stays with Sulong. */
public final class Declined extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Declined(Object cause) {
        super(String.valueOf(cause), null, false, false);
    }
}
