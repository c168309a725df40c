package org.accrun.frontend.fortran;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;
import org.jspecify.annotations.Nullable;

/** Makes the storage of variables that are private to a loop. */
final class Privates {
    private final FirCode code;
    private final Set<SsaValue> made = new HashSet<>();
    private @Nullable SsaValue stack;

    Privates(FirCode code) {
        this.code = code;
    }

    /** A variable of the same type and bounds, which starts with the same value if it is {@code initialised}. */
    SsaValue make(SsaValue original, Operation clause, boolean initialised) {
        FirType type = original.type();
        FirType descriptor = type.holdsDescriptor() ? type.held() : type;
        if (descriptor.is("class")
                || (Storage.isOpenEnded(original) && type.data().extents().contains("?"))) {
            throw code.unit()
                    .refusal(
                            clause,
                            "a variable that is polymorphic or of assumed size cannot be private; use a local one");
        }
        boolean fixed = type.isAddress()
                && !type.holdsDescriptor()
                && !type.data().extents().contains("?")
                && !(type.element().is("char") && type.element().parameters().contains("?"));
        SsaValue copy = fixed ? code.convert(code.local(type.data()), type) : sized(original);
        if (initialised) {
            code.add("hlfir.assign", value(original), value(copy));
        }
        made.add(copy);
        return copy;
    }

    /**
     * Whether the loop reads a private number and never sets it, as when the clause names the counter of the loop around. Programs rely
     * on other compilers giving it the value from outside.
     */
    static boolean isOnlyRead(DataItem item, Operation loop) {
        SsaValue original = item.variable();
        if (!original.type().isAddress() || original.type().held().bytes() == 0) {
            return false;
        }
        // A procedure may set its argument. A copy of what is private already does no harm even then.
        boolean inRegion = original.isFrom("hlfir.declare")
                && !original.definer().operand(0).isArgument()
                && original.definer().operand(0).unconverted().isFrom("fir.alloca")
                && !original.definer().operand(0).unconverted().definer().has("uniq_name");
        Set<SsaValue> names = new HashSet<>(Set.of(item.entry().result()));
        boolean read = false;
        for (Operation user : loop.inside()) {
            if (Collections.disjoint(names, user.operands())) {
                continue;
            }
            if (user.is("hlfir.declare") || user.is("acc.private")) {
                names.addAll(user.results());
            } else if (user.is("fir.load") || (inRegion && user.is("fir.call"))) {
                read = true;
            } else if (!user.is("acc.loop")) {
                return false;
            }
        }
        return read;
    }

    private SsaValue value(SsaValue variable) {
        return variable.type().holdsDescriptor() ? code.load(variable) : variable;
    }

    private SsaValue sized(SsaValue original) {
        Storage storage = new Storage(code, original);
        FirType data = storage.box().type().data();
        if (stack == null) {
            stack = code.add("llvm.intr.stacksave").giving(FirType.POINTER);
        }
        List<SsaValue> open = IntStream.range(0, storage.rank())
                .filter(d -> data.extents().get(d).equals("?"))
                .mapToObj(d -> code.atLeastZero(storage.extent(d)))
                .toList();
        SsaValue address = code.convert(code.local(data, storage.length(), open), storage.addressType());
        FirType type = original.type();
        if (!type.isDescriptor() && !type.holdsDescriptor()) {
            return storage.movedTo(address);
        }
        SsaValue box = code.describe(
                address, storage.bounds(), storage.length(), storage.box().type());
        return type.isDescriptor() ? box : code.convert(code.spill(box), type);
    }

    boolean has(SsaValue variable) {
        return made.contains(variable);
    }

    /** Gives back the stack that they took. */
    void release(FirCode end) {
        if (stack != null) {
            end.add("llvm.intr.stackrestore", stack);
        }
    }
}
