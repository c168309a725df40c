package org.accrun.frontend.fortran;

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
