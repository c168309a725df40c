package org.accrun.frontend.llvm;

/** A line that uses a part of LLVM's language that this reader does not know. */
final class UnreadableIr extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnreadableIr(String line, int column) {
        super("cannot read column " + column + " of: " + line);
    }
}
