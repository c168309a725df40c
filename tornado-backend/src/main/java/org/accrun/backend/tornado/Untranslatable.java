package org.accrun.backend.tornado;

/** A kernel is beyond TornadoVM's compiler, or came out wrong. It then goes as text. */
final class Untranslatable extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The reason is kept to one line, since it ends up in a comment. */
    Untranslatable(String reason) {
        super(reason.replaceAll("[^\\w(),.:;' =<>-]+", " "), null, false, false);
    }
}
