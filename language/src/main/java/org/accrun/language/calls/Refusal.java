package org.accrun.language.calls;

/** Says why an argument cannot be passed. No C code has run yet. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    Refusal(String reason) {
        super(reason, null, false, false);
    }
}
