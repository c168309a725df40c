package org.accrun.runtime.directive;

/** The rows of a site, each named as in the ABI. Those up to {@link #UPDATE_DEVICE} name a variable. */
public enum Clause {
    COPY,
    COPYIN,
    COPYOUT,
    CREATE,
    PRESENT,
    NO_CREATE,
    DEVICEPTR,
    ATTACH,
    DETACH,
    DELETE,
    DEVICE_RESIDENT,
    LINK,
    USE_DEVICE,
    PRIVATE,
    FIRSTPRIVATE,
    REDUCTION,
    UPDATE_SELF,
    UPDATE_DEVICE,
    IF,
    SELF,
    ASYNC,
    WAIT,
    DEVNUM,
    NUM_GANGS,
    NUM_WORKERS,
    VECTOR_LENGTH,
    DEVICE_NUM,
    DEFAULT_ASYNC,
    FINALIZE,
    IF_PRESENT,
    DEFAULT_NONE,
    DEFAULT_PRESENT,
    PARAMETER,
    SCOPE,
    DEVICE_TYPE;

    public boolean namesVariable() {
        return compareTo(UPDATE_DEVICE) <= 0;
    }

    public boolean isPrivate() {
        return this == PRIVATE || this == FIRSTPRIVATE;
    }

    public boolean copiesIn() {
        return this == COPY || this == COPYIN;
    }

    public boolean copiesOut() {
        return this == COPY || this == COPYOUT;
    }
}
