package org.accrun.frontend.directive;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The clauses of OpenACC 3.4, each with the form of its arguments. */
public enum ClauseKind {
    ASYNC(Form.OPTIONAL_EXPRESSION),
    ATTACH(Form.VARIABLES),
    AUTO(Form.NOTHING),
    BIND(Form.EXPRESSION),
    /** The list of a {@code cache} directive. */
    CACHE(Form.VARIABLES, "readonly"),
    CAPTURE(Form.NOTHING),
    COLLAPSE(Form.EXPRESSION, "force"),
    COPY(Form.VARIABLES, "always", "alwaysin", "alwaysout", "capture"),
    COPYIN(Form.VARIABLES, "always", "alwaysin", "readonly", "capture"),
    COPYOUT(Form.VARIABLES, "always", "alwaysout", "zero", "capture"),
    CREATE(Form.VARIABLES, "zero", "capture"),
    DEFAULT(Form.EXPRESSION),
    DEFAULT_ASYNC(Form.EXPRESSION),
    DELETE(Form.VARIABLES),
    DETACH(Form.VARIABLES),
    DEVICE(Form.VARIABLES),
    DEVICE_NUM(Form.EXPRESSION),
    DEVICE_RESIDENT(Form.VARIABLES),
    DEVICE_TYPE(Form.EXPRESSIONS),
    DEVICEPTR(Form.VARIABLES),
    FINALIZE(Form.NOTHING),
    FIRSTPRIVATE(Form.VARIABLES),
    GANG(Form.OPTIONAL_EXPRESSIONS, "num", "dim", "static"),
    /** Also {@code self} on an {@code update} directive. */
    HOST(Form.VARIABLES),
    IF(Form.EXPRESSION),
    IF_PRESENT(Form.NOTHING),
    INDEPENDENT(Form.NOTHING),

    LINK(Form.VARIABLES),
    NO_CREATE(Form.VARIABLES),
    NOHOST(Form.NOTHING),
    NUM_GANGS(Form.EXPRESSIONS),
    NUM_WORKERS(Form.EXPRESSION),
    PRESENT(Form.VARIABLES),
    PRIVATE(Form.VARIABLES),
    READ(Form.NOTHING),
    REDUCTION(Form.REDUCTION),
    /** The name that follows {@code routine}. */
    ROUTINE(Form.EXPRESSION),
    SELF(Form.OPTIONAL_EXPRESSION),
    SEQ(Form.NOTHING),
    TILE(Form.EXPRESSIONS),
    UPDATE(Form.NOTHING),
    USE_DEVICE(Form.VARIABLES),
    VECTOR(Form.OPTIONAL_EXPRESSION, "length"),
    VECTOR_LENGTH(Form.EXPRESSION),
    WAIT(Form.QUEUES),
    WORKER(Form.OPTIONAL_EXPRESSION, "num"),
    WRITE(Form.NOTHING);

    /** What may follow a clause's name. */
    enum Form {
        NOTHING,
        EXPRESSION,
        OPTIONAL_EXPRESSION,
        EXPRESSIONS,
        OPTIONAL_EXPRESSIONS,
        VARIABLES,
        REDUCTION,
        QUEUES;

        boolean needsArguments() {
            return this == EXPRESSION || this == EXPRESSIONS || this == VARIABLES || this == REDUCTION;
        }
    }

    private final Form form;
    private final String labels;

    ClauseKind(Form form, String... labels) {
        this.form = form;
        this.labels = String.join(" ", labels);
    }

    /** The clause of this name, which may be a spelling of an older OpenACC. */
    static Optional<ClauseKind> named(String name) {
        String current =
                switch (name) {
                    case "pcopy", "pcopyin", "pcopyout", "pcreate" -> name.substring(1);
                    case "present_or_copy", "present_or_copyin", "present_or_copyout", "present_or_create" ->
                        name.substring("present_or_".length());
                    case "dtype" -> "device_type";
                    default -> name;
                };
        return Arrays.stream(values())
                .filter(kind -> kind.spelling().equals(current))
                .findFirst();
    }

    public String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }

    Form form() {
        return form;
    }

    /** The words that may stand before a colon in its parenthesis. */
    List<String> labels() {
        return labels.isEmpty() ? List.of() : List.of(labels.split(" "));
    }

    boolean repeats() {
        return form == Form.VARIABLES || form == Form.REDUCTION || this == WAIT || this == DEVICE_TYPE;
    }

    boolean mayFollowDeviceType() {
        return switch (this) {
            case ASYNC, WAIT, NUM_GANGS, NUM_WORKERS, VECTOR_LENGTH, DEVICE_TYPE, BIND -> true;
            case COLLAPSE, GANG, WORKER, VECTOR, SEQ, INDEPENDENT, AUTO, TILE -> true;
            default -> false;
        };
    }
}
