package org.accrun.runtime.launch;

/** Thrown before a region's first kernel, which turns out to reach a shared scalar through a pointer. The region starts again. */
public final class AliasFound extends RuntimeException {
    private static final long serialVersionUID = 1;

    public AliasFound() {
        super(null, null, false, false);
    }
}
