package org.accrun.compiler.ir;

import java.util.Optional;

/**
 * Comparisons. EQ and NE serve every type; the signed and unsigned ones serve integers other than {@link Type#BOOL}, and
 * pointers. With a NaN, NE is true and every other is false.
 */
public enum CompareOp {
    EQ,
    NE,
    SLT,
    SLE,
    SGT,
    SGE,
    ULT,
    ULE,
    UGT,
    UGE,
    FLT,
    FLE,
    FGT,
    FGE;

    /** The comparison that gives the same result with its operands exchanged. */
    public CompareOp swapped() {
        return switch (this) {
            case EQ, NE -> this;
            case SLT -> SGT;
            case SLE -> SGE;
            case SGT -> SLT;
            case SGE -> SLE;
            case ULT -> UGT;
            case ULE -> UGE;
            case UGT -> ULT;
            case UGE -> ULE;
            case FLT -> FGT;
            case FLE -> FGE;
            case FGT -> FLT;
            case FGE -> FLE;
        };
    }

    /** The opposite comparison. An ordering of floats has none, because of NaN. */
    public Optional<CompareOp> negated() {
        return Optional.ofNullable(
                switch (this) {
                    case EQ -> NE;
                    case NE -> EQ;
                    case SLT -> SGE;
                    case SLE -> SGT;
                    case SGT -> SLE;
                    case SGE -> SLT;
                    case ULT -> UGE;
                    case ULE -> UGT;
                    case UGT -> ULE;
                    case UGE -> ULT;
                    case FLT, FLE, FGT, FGE -> null;
                });
    }
}
