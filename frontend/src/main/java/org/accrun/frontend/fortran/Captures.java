package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.frontend.lift.SourceNames;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.MlirScanner;
import org.accrun.frontend.mlir.SsaValue;

/**
 * The arguments of one region. An array arrives as its address, with its bounds and strides as numbers, and the region builds a
 * descriptor of those. So no descriptor is on the device, and the launch knows every stride.
 */
final class Captures {
    private final FirCode host;
    private final FirCode inside;
    private final String function;
    private final MlirBlock entry = new MlirBlock();
    private final List<SsaValue> arguments = new ArrayList<>();
    private final List<SsaValue> sizes = new ArrayList<>();
    private final Map<SsaValue, SsaValue> numbers = new HashMap<>();
    private final StringBuilder descriptions = new StringBuilder();

    /** {@code host} receives what comes before the start of the region, whose function has this name. */
    Captures(FirCode host, String function) {
        this.host = host;
        this.inside = host.nested();
        this.function = function;
        // OpenMP's own two parameters.
        entry.addArgument(FirType.BYTES);
        entry.addArgument(FirType.BYTES);
    }

    FirCode host() {
        return host;
    }

    /** The code with which the region begins. */
    FirCode inside() {
        return inside;
    }

    static String nameOf(SsaValue variable) {
        if (Storage.isDeclared(variable)) {
            return SourceNames.ofFortran(variable.definer().text("uniq_name"));
        } else if (variable.isArgument() || variable.definer().operands().isEmpty()) {
            return "";
        }
        return nameOf(variable.definer().operand(0))
                + (variable.definer().has("component")
                        ? "%" + variable.definer().text("component")
                        : "");
    }

    /** An integer, and what messages call it. */
    SsaValue number(SsaValue value, String name) {
        return number(value, name, HostVariable.Role.ANY);
    }

    /** The same for one that mostly equals {@code usual}, which is {@code here} in the region. */
    private SsaValue near(SsaValue value, SsaValue usual, SsaValue here, String name) {
        return value.constant().isPresent()
                ? number(value, name)
                : inside.plus(here, number(host.minus(value, usual), name, HostVariable.Role.OFFSET));
    }

    SsaValue lowerBound(SsaValue value, String array, int dimension) {
        return near(
                value,
                host.number(1, value.type()),
                inside.number(1, value.type()),
                "lbound(" + array + "," + (dimension + 1) + ")");
    }

    SsaValue extent(SsaValue value, String array, int dimension) {
        return number(value, "size(" + array + "," + (dimension + 1) + ")");
    }

    private SsaValue number(SsaValue value, String name, HostVariable.Role role) {
        if (value.constant().isPresent()) {
            return inside.number(value.constant().getAsLong(), value.type());
        }
        return numbers.computeIfAbsent(
                value,
                _ -> inside.convert(
                        add(
                                host.convert(value, FirType.I64),
                                host.index(0),
                                new HostVariable(name, HostVariable.Kind.VALUE, "integer(8)", Long.BYTES, role)),
                        value.type()));
    }

    SsaValue variable(SsaValue variable) {
        FirType type = variable.type();
        String name = nameOf(variable);
        if (type.element().is("none") || type.element().is("boxproc")) {
            throw host.unit()
                    .refusal(
                            host.add("fir.undefined"),
                            name + " cannot be used in a region, since its type is not known there");
        } else if (type.isDescriptor() || type.holdsDescriptor()) {
            SsaValue descriptor = described(variable, name);
            return type.isDescriptor() ? inside.load(descriptor) : inside.convert(descriptor, type);
        }
        SsaValue address;
        if (type.held().bytes() > 0) {
            SsaValue passed = Storage.has(variable, "optional")
                    ? host.select(
                            host.add("fir.is_present", variable).giving(FirType.I1),
                            variable,
                            host.convert(host.local(type.held()), type))
                    : variable;
            address = add(
                    passed,
                    host.index(type.held().bytes()),
                    new HostVariable(
                            name,
                            HostVariable.Kind.SCALAR,
                            typeName(type),
                            type.held().bytes()));
        } else if (Storage.isOpenEnded(variable)) {
            SsaValue pointer = add(
                    host.spill(host.convert(variable, FirType.BYTES)),
                    host.index(Long.BYTES),
                    new HostVariable(name, HostVariable.Kind.POINTER, typeName(type), Long.BYTES));
            address = inside.load(inside.convert(pointer, FirType.BYTES.in("ref")));
        } else {
            long bytes = type.data().extents().stream()
                    .mapToLong(extent -> extent.equals("?") ? 0 : Long.parseLong(extent))
                    .reduce(type.element().bytes(), Math::multiplyExact);
            address = add(
                    variable,
                    new Storage(host, variable).bytes(),
                    new HostVariable(
                            name,
                            HostVariable.Kind.AGGREGATE,
                            typeName(type),
                            Storage.has(variable, "optional") ? 0 : bytes));
        }
        declare(address, type, name);
        return inside.convert(address, type);
    }

    /** Gives the address of the region's own descriptor. */
    private SsaValue described(SsaValue variable, String name) {
        Storage storage = new Storage(host, variable);
        FirType box = storage.box().type();
        boolean contiguous = !box.is("class")
                && (storage.rank() == 0 || box.held().is("heap") || Storage.has(variable, "contiguous"));
        HostVariable described = new HostVariable(name, HostVariable.Kind.AGGREGATE, typeName(box), 0);
        SsaValue base;
        if (contiguous || storage.rank() == 0) {
            base = add(storage.base(), storage.bytes(), described);
            declare(base, box, name);
        } else {
            SsaValue below = storage.bytesBelow();
            SsaValue lowest =
                    add(host.offset(storage.base(), host.minus(host.index(0), below)), storage.bytes(), described);
            declare(lowest, box, name);
            base = inside.offset(lowest, number(below, "the start of " + name, HostVariable.Role.OFFSET));
        }
        List<SsaValue> bounds = new ArrayList<>();
        for (int d = 0; d < storage.rank(); d++) {
            bounds.addAll(List.of(lowerBound(storage.lower(d), name, d), extent(storage.extent(d), name, d)));
        }
        SsaValue descriptor = inside.spill(inside.describe(
                inside.convert(base, storage.addressType()),
                inside.bounds(bounds),
                storage.length().stream()
                        .map(length -> number(length, "len(" + name + ")"))
                        .toList(),
                box));
        SsaValue element = storage.elementBytes();
        SsaValue dense = element;
        SsaValue denseHere = contiguous ? element : number(element, "storage_size(" + name + ")");
        for (int d = 0; !contiguous && d < storage.rank(); d++) {
            SsaValue stride = near(storage.stride(d), dense, denseHere, "the gaps of " + name);
            set(descriptor, Storage.HEADER_WORDS + Storage.DIMENSION_WORDS * d + 2, stride);
            dense = host.times(storage.stride(d), storage.extent(d));
            denseHere = inside.times(stride, bounds.get(2 * d + 1));
        }
        if (box.is("class")) {
            int typeAt = Storage.HEADER_WORDS + Storage.DIMENSION_WORDS * storage.rank();
            FirType slot = FirType.BYTES.in("ref");
            SsaValue dynamic = host.load(host.convert(host.word(host.spill(storage.box()), typeAt), slot));
            set(descriptor, 1, number(element, "storage_size(" + name + ")"));
            inside.store(
                    add(
                            dynamic,
                            host.index(0),
                            new HostVariable(
                                    "the type of " + name, HostVariable.Kind.VALUE, "type(c_ptr)", Long.BYTES)),
                    inside.convert(inside.word(descriptor, typeAt), slot));
        }
        return descriptor;
    }

    private void set(SsaValue descriptor, int word, SsaValue value) {
        inside.store(inside.convert(value, FirType.I64), inside.word(descriptor, word));
    }

    /** Names an address in the debug information, from which messages take the names of what is accessed. */
    private void declare(SsaValue address, FirType type, String name) {
        if (!name.isEmpty()) {
            FirType element = type.element().is("char") ? FirType.of("i8") : type.element();
            FirType shown =
                    element.array(type.rank() > 0 ? List.of("1") : List.of()).in("ref");
            List<SsaValue> shape = type.rank() > 0 ? List.of(inside.shape(List.of(inside.index(1)))) : List.of();
            SsaValue typed = inside.convert(address, shown);
            inside.add("fir.declare")
                    .takingSegments(List.of(List.of(typed), shape, List.of(), List.of(), List.of()))
                    .with("fortran_attrs", "#fir.var_attrs<target>")
                    .with("uniq_name", MlirScanner.quote("_QF" + function + "E" + name))
                    .giving(shown);
        }
    }

    private static String typeName(FirType type) {
        FirType element = type.element();
        String name =
                switch (element.kind()) {
                    case "type" -> "type(" + SourceNames.ofFortran(element.name()) + ")";
                    case "char" -> "character";
                    case "complex" -> "complex(" + element.held().bytes() + ")";
                    default ->
                        (element.isReal() ? "real" : element.isInteger() ? "integer" : element.kind()) + "("
                                + element.bytes() + ")";
                };
        return type.rank() == 0
                ? name
                : name + ", dimension("
                        + String.join(",", type.data().extents()).replace('?', ':') + ")";
    }

    private SsaValue add(SsaValue value, SsaValue bytes, HostVariable variable) {
        arguments.add(value);
        sizes.add(bytes);
        descriptions.append(variable.kind() + "\t" + variable.bytes() + "\t" + variable.name() + "\t"
                + variable.typeName() + "\t" + variable.role() + "\n");
        return entry.addArgument(value.type().isInteger() ? FirType.I64 : FirType.BYTES);
    }

    /** The first block of the region's function, once all is captured. */
    MlirBlock entry() {
        inside.call("__accrun_captures", null, inside.string(descriptions.toString()));
        entry.operations().addAll(inside.operations());
        return entry;
    }

    /** Starts the region. The size of each argument follows the arguments. */
    void start(SsaValue outlined) {
        List<SsaValue> all = new ArrayList<>(List.of(host.nothing(), host.i32(arguments.size()), outlined));
        all.addAll(arguments);
        all.addAll(sizes);

        host.call("__kmpc_fork_call", null, all, 3);
    }
}
