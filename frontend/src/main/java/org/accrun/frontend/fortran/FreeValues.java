package org.accrun.frontend.fortran;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** Gives a region the values that it takes from the code around it: by computing them again, or as captures. */
final class FreeValues {
    /** These depend on their operands alone. flang shares them between a region and the code before it. */
    private static final Set<String> REPEATABLE = Set.of(
            "arith.constant",
            "fir.shape",
            "fir.shape_shift",
            "fir.shift",
            "fir.slice",
            "fir.field_index",
            "fir.undefined",
            "fir.zero_bits",
            "fir.absent",
            "fir.address_of",
            "fir.convert",
            "fir.embox",
            "fir.rebox",
            "fir.box_addr",
            "fir.array_coor",
            "fir.coordinate_of",
            "fir.emboxchar",
            "fir.unboxchar",
            "fir.emboxproc",
            "fir.insert_value",
            "fir.dummy_scope",
            "fir.volatile_cast",
            "fir.string_lit",
            "fir.type_desc",
            "fir.assumed_size_extent",
            "complex.constant");

    private final Captures captures;
    private final FirCode code;
    private final Operation region;
    private final Set<Operation> within;
    private final Map<SsaValue, List<Operation>> users;
    private final Map<SsaValue, SsaValue> known = new HashMap<>();

    /** {@code users} holds the operations of the function that take each value. */
    FreeValues(Captures captures, Operation region, Map<SsaValue, List<Operation>> users) {
        this.captures = captures;
        this.code = captures.inside();
        this.region = region;
        this.within = new HashSet<>(region.inside());
        this.users = users;
    }

    /** What stands for a value in an operation of the region. */
    SsaValue inside(SsaValue value, Operation user) {
        SsaValue found = inside(value);
        if (user.is("fir.store")
                && value.type().holdsDescriptor()
                && Storage.isDeclared(value)
                && user.operand(1).equals(value)) {
            code.unit()
                    .warn(
                            user,
                            "this changes " + Captures.nameOf(value)
                                    + " only until the region ends; name it in a `private` clause");
        }
        boolean asks =
                user.is("fir.is_present") || user.is("fir.call") || user.is("fir.convert") || user.is("arith.select");
        if (asks && Storage.has(value, "optional")) {
            SsaValue present = captures.number(
                    captures.host().add("fir.is_present", value).giving(FirType.I1),
                    "present(" + Captures.nameOf(value) + ")");
            if (user.is("fir.is_present")) {
                user.result().replaceBy(present);
                known.put(present, present);
                return code.add("fir.absent").giving(value.type());
            }
            return code.select(present, found, code.add("fir.absent").giving(value.type()));
        }
        return found;
    }

    private SsaValue inside(SsaValue value) {
        SsaValue found = known.get(value);
        if (found == null) {
            found = make(value);
            known.put(value, found);
        }
        return found;
    }

    private SsaValue make(SsaValue value) {
        FirType type = value.type();
        if (Storage.isDeclared(value)) {
            return variable(value);
        } else if (value.isFrom("fir.is_present") || type.isInteger()) {
            return value.isFrom("arith.constant") ? repeated(value) : number(value);
        } else if (!value.isArgument() && REPEATABLE.contains(value.definer().name())) {
            return repeated(value);
        } else if (value.isFrom("fir.alloca") && type.held().is("tuple")) {
            return hostAssociated(value);
        } else if (value.isFrom("fir.alloca") && within.containsAll(usersOf(value))) {
            return repeated(value);
        } else if (value.isFrom("fir.if") && type.isDescriptor()) {
            return optionalView(value);
        } else if (type.is("boxproc") || type.is("function")) {
            throw code.unit()
                    .refusal(
                            region,
                            "a region cannot call a dummy procedure or a procedure pointer; call the procedure by its name");
        }
        return type.isAddress() || type.isDescriptor()
                ? captures.variable(value)
                : code.load(captures.variable(captures.host().spill(value)));
    }

    /** An integer from outside is mostly a bound of an array, as that was declared. */
    private SsaValue number(SsaValue value) {
        for (Operation shape : usersOf(value)) {
            Optional<Operation> declaration = shape.name().startsWith("fir.sh")
                    ? usersOf(shape.result()).stream()
                            .filter(user -> user.is("fir.declare"))
                            .findFirst()
                    : Optional.empty();
            if (declaration.isPresent()) {
                String array = Captures.nameOf(declaration.get().result());
                int at = shape.operands().indexOf(value);
                boolean paired = shape.is("fir.shape_shift");
                return shape.is("fir.shift") || (paired && at % 2 == 0)
                        ? captures.lowerBound(value, array, paired ? at / 2 : at)
                        : captures.extent(value, array, paired ? at / 2 : at);
            }
        }
        return captures.number(value, "a bound");
    }

    /** A variable of a module is known by its symbol, as it is to the procedures that the region calls. */
    private SsaValue variable(SsaValue value) {
        SsaValue storage = value.definer().operand(0);
        if (storage.unconverted().isFrom("fir.address_of")
                && !value.type().holdsDescriptor()
                && value.definer().segments().get(4).isEmpty()) {
            return inside(storage);
        }
        return isOnlyCounter(value) ? code.local(value.type().held()) : captures.variable(value);
    }

    /** The view with its own bounds that flang makes of an optional array, if that is present. */
    private SsaValue optionalView(SsaValue value) {
        List<Operation> then = value.definer().body().getFirst().operations();
        SsaValue view = then.getLast().operand(0);
        if (!view.isFrom("fir.rebox") && !view.isFrom("fir.embox")) {
            return captures.variable(value);
        }
        value.definer().with("fortran_attrs", "#fir.var_attrs<optional>");
        return repeated(view);
    }

    /** The counter of a {@code do} loop is private, unless the region uses it outside such loops. */
    private boolean isOnlyCounter(SsaValue variable) {
        if (!variable.type().isAddress() || !variable.type().held().isInteger()) {
            return false;
        }
        Set<Operation> uses =
                usersOf(variable).stream().filter(within::contains).collect(Collectors.toSet());
        boolean counts = false;
        for (Operation store : List.copyOf(uses)) {
            SsaValue last = store.is("fir.store") ? store.operand(0) : variable;
            if (last.isFrom("fir.do_loop")
                    && last.definer().inside().getFirst() instanceof Operation first
                    && first.is("fir.store")
                    && first.operand(1).equals(variable)) {
                uses.remove(store);
                last.definer().inside().forEach(uses::remove);
                counts = true;
            }
        }
        return counts && uses.isEmpty();
    }

    /** An internal procedure finds its host's variables in a table of addresses. The region makes one of its own variables. */
    private SsaValue hostAssociated(SsaValue table) {
        SsaValue own = repeated(table);
        known.put(table, own);
        for (Operation slot : usersOf(table)) {
            if (slot.is("fir.coordinate_of")) {
                usersOf(slot.result()).stream()
                        .filter(store -> store.is("fir.store"))
                        .forEach(store -> code.store(inside(store.operand(0)), inside(slot.result())));
            }
        }
        return own;
    }

    private List<Operation> usersOf(SsaValue value) {
        return users.getOrDefault(value, List.of());
    }

    private SsaValue repeated(SsaValue value) {
        Operation copy = value.definer().copy(this::inside);
        copy.moveTo(region.location());
        code.operations().add(copy);
        return copy.results().get(value.definer().results().indexOf(value));
    }
}
