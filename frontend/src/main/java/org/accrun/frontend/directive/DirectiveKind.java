package org.accrun.frontend.directive;

import static org.accrun.frontend.directive.ClauseKind.*;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The directives of OpenACC 3.4, and the clauses that each takes. */
public enum DirectiveKind {
    PARALLEL,
    KERNELS,
    SERIAL,
    PARALLEL_LOOP,
    KERNELS_LOOP,
    SERIAL_LOOP,
    LOOP,
    DATA,
    ENTER_DATA,
    EXIT_DATA,
    HOST_DATA,
    UPDATE,
    WAIT,
    INIT,
    SHUTDOWN,
    SET,
    ATOMIC,
    CACHE,
    DECLARE,
    ROUTINE;

    public String spelling() {
        return this == HOST_DATA ? "host_data" : name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** Whether a {@code for} loop must follow. */
    public boolean hasLoop() {
        return this == LOOP || this == PARALLEL_LOOP || this == KERNELS_LOOP || this == SERIAL_LOOP;
    }

    /** Whether {@code device_type} picks the clauses after it, rather than the devices to act on. */
    boolean groupsByDeviceType() {
        return this != INIT && this != SHUTDOWN && this != SET;
    }

    Set<ClauseKind> clauses() {
        return switch (this) {
            case PARALLEL -> with(SERIAL, EnumSet.of(NUM_GANGS, NUM_WORKERS, VECTOR_LENGTH));
            case KERNELS -> with(DATA, EnumSet.of(SELF, NUM_GANGS, NUM_WORKERS, VECTOR_LENGTH));
            case SERIAL -> with(DATA, EnumSet.of(SELF, PRIVATE, FIRSTPRIVATE, REDUCTION));
            case PARALLEL_LOOP -> with(PARALLEL, LOOP.clauses());
            case KERNELS_LOOP -> with(KERNELS, LOOP.clauses());
            case SERIAL_LOOP -> with(SERIAL, LOOP.clauses());
            case LOOP ->
                EnumSet.of(
                        COLLAPSE, GANG, WORKER, VECTOR, SEQ, INDEPENDENT, AUTO, TILE, DEVICE_TYPE, PRIVATE, REDUCTION);
            case DATA ->
                with(
                        WAIT,
                        EnumSet.of(
                                ClauseKind.WAIT,
                                DEVICE_TYPE,
                                COPY,
                                COPYIN,
                                COPYOUT,
                                CREATE,
                                NO_CREATE,
                                PRESENT,
                                DEVICEPTR,
                                ATTACH,
                                DEFAULT));
            case ENTER_DATA -> with(WAIT, EnumSet.of(ClauseKind.WAIT, COPYIN, CREATE, ATTACH));
            case EXIT_DATA -> with(WAIT, EnumSet.of(ClauseKind.WAIT, COPYOUT, DELETE, DETACH, FINALIZE));
            case HOST_DATA -> EnumSet.of(USE_DEVICE, IF, IF_PRESENT);
            case UPDATE -> with(WAIT, EnumSet.of(ClauseKind.WAIT, DEVICE_TYPE, IF_PRESENT, SELF, HOST, DEVICE));
            case WAIT -> EnumSet.of(ASYNC, IF);
            case INIT, SHUTDOWN -> EnumSet.of(DEVICE_TYPE, DEVICE_NUM, IF);
            case SET -> with(INIT, EnumSet.of(DEFAULT_ASYNC));
            case ATOMIC -> EnumSet.of(READ, WRITE, ClauseKind.UPDATE, CAPTURE, IF);
            case CACHE -> EnumSet.noneOf(ClauseKind.class);
            case DECLARE -> EnumSet.of(COPY, COPYIN, COPYOUT, CREATE, PRESENT, DEVICEPTR, DEVICE_RESIDENT, LINK);
            case ROUTINE -> EnumSet.of(GANG, WORKER, VECTOR, SEQ, BIND, DEVICE_TYPE, NOHOST);
        };
    }

    /** The clauses of which it needs one; empty when it needs none. */
    Set<ClauseKind> needsOneOf() {
        return switch (this) {
            case ENTER_DATA -> EnumSet.of(COPYIN, CREATE, ATTACH);
            case EXIT_DATA -> EnumSet.of(COPYOUT, DELETE, DETACH);
            case HOST_DATA -> EnumSet.of(USE_DEVICE);
            case UPDATE -> EnumSet.of(SELF, HOST, DEVICE);
            case SET -> EnumSet.of(DEFAULT_ASYNC, DEVICE_NUM, DEVICE_TYPE);
            case DECLARE -> clauses();
            default -> Set.of();
        };
    }

    private static Set<ClauseKind> with(DirectiveKind base, Set<ClauseKind> more) {
        Set<ClauseKind> all = base.clauses();
        all.addAll(more);
        return all;
    }
}
