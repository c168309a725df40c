package org.accrun.language.sulong.hot;

/** A unit cannot be bytecode, and stays with Sulong. */
final class Declined extends RuntimeException {
    private static final long serialVersionUID = 1;

    Declined(Object cause) {
        super(String.valueOf(cause), null, false, false);
    }
}
