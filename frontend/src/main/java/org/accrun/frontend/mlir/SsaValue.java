package org.accrun.frontend.mlir;

import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A result of an operation, or an argument of a block. */
public final class SsaValue {
    private final FirType type;
    private final @Nullable Operation definer;
    private @Nullable SsaValue replacement;

    SsaValue(FirType type, @Nullable Operation definer) {
        this.type = type;
        this.definer = definer;
    }

    public FirType type() {
        return type;
    }

    public boolean isFrom(String operation) {
        return definer != null && definer.is(operation);
    }

    public boolean isArgument() {
        return definer == null;
    }

    public Operation definer() {
        return Objects.requireNonNull(definer);
    }

    /** Has every use of this mean the other from now on. */
    public void replaceBy(SsaValue other) {
        replacement = other;
    }

    SsaValue current() {
        return replacement == null ? this : replacement.current();
    }

    /** What this is before any conversions. */
    public SsaValue unconverted() {
        return isFrom("fir.convert") ? definer().operand(0).unconverted() : this;
    }

    public OptionalLong constant() {
        SsaValue source = unconverted();
        if (!source.isFrom("arith.constant") || !source.type.isInteger() || source.type.is("i1")) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(Long.parseLong(source.definer().get("value").split(" ", 2)[0]));
    }
}
