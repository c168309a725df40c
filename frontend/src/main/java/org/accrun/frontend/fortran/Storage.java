package org.accrun.frontend.fortran;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** Where a variable lies, as code computes it. Any variable is seen through a descriptor, and an absent one through zeros. */
final class Storage {
    /** The words of a descriptor: the address, the size of an element, the type, and then each dimension's bound, extent and stride. */
    static final int HEADER_WORDS = 3;

    static final int DIMENSION_WORDS = 3;

    private static final String ABSENT = "__accrun_absent";

    private final FirCode code;
    private final SsaValue variable;
    private final SsaValue box;
    private final Map<Integer, List<SsaValue>> dimensions = new HashMap<>();

    Storage(FirCode code, SsaValue variable) {
        this.code = code;
        this.variable = variable;
        FirType type = variable.type();
        if (type.data().extents().contains("*")) {
            throw code.unit()
                    .refusal(
                            variable.definer(),
                            "an array of assumed rank can be used with OpenACC only inside `select rank`");
        } else if (type.holdsDescriptor()) {
            box = code.load(ifPresent(() -> absent(type)));
        } else if (type.isDescriptor()) {
            box = ifPresent(() -> code.load(absent(type.in("ref"))));
        } else {
            box = described();
        }
    }

    /** Whether a variable has an attribute such as {@code optional}. */
    static boolean has(SsaValue variable, String attribute) {
        return !variable.isArgument() && variable.definer().get("fortran_attrs").contains(attribute);
    }

    static boolean isDeclared(SsaValue variable) {
        return variable.isFrom("hlfir.declare") || variable.isFrom("fir.declare");
    }

    /** Whether its last extent says nothing: it is {@code *}, or the 1 that older programs write for that. */
    static boolean isOpenEnded(SsaValue variable) {
        if (!isDeclared(variable) || variable.definer().operand(0).type().isDescriptor()) {
            return false;
        }
        Operation declaration = variable.definer();
        return declaration.segments().get(1).stream()
                .map(shape -> shape.definer().operands().getLast())
                .anyMatch(last -> last.isFrom("fir.assumed_size_extent")
                        || (declaration.has("dummy_arg_no") && last.constant().orElse(0) == 1));
    }

    private SsaValue ifPresent(Supplier<SsaValue> otherwise) {
        return has(variable, "optional")
                ? code.select(code.add("fir.is_present", variable).giving(FirType.I1), variable, otherwise.get())
                : variable;
    }

    private SsaValue absent(FirType type) {
        FirType zeros = FirType.I64.array(List.of("64"));
        if (code.unit().symbol(ABSENT).isEmpty()) {
            FirCode value = code.nested();
            code.unit()
                    .constant(
                            ABSENT,
                            "internal",
                            value,
                            value.add("fir.zero_bits").giving(zeros));
        }
        return code.convert(code.address(ABSENT, zeros.in("ref")), type);
    }

    private SsaValue described() {
        if (variable.type().is("boxchar")) {
            FirType text =
                    FirType.of("!fir.char<" + variable.type().parameters().getFirst() + ",?>");
            Operation parts = code.add("fir.unboxchar", variable);
            return code.describe(
                    parts.giving(text.in("ref")), List.of(), List.of(parts.giving(FirType.INDEX)), text.in("box"));
        }
        FirType data = variable.type().data();
        List<List<SsaValue>> declared =
                isDeclared(variable) ? variable.definer().segments() : List.of(List.of(), List.of(), List.of());
        List<SsaValue> shape = declared.get(1).isEmpty() && data.rank() > 0
                ? List.of(code.shape(data.extents().stream()
                        .map(extent -> code.index(Long.parseLong(extent)))
                        .toList()))
                : declared.get(1);
        return code.describe(variable, shape, hasOpenLength() ? declared.get(2) : List.of(), data.in("box"));
    }

    SsaValue box() {
        return box;
    }

    int rank() {
        return box.type().rank();
    }

    /** The type of the address in its descriptor. */
    FirType addressType() {
        return box.type().held().isAddress()
                ? box.type().held()
                : box.type().held().in("ref");
    }

    /** The address of its first element. */
    SsaValue base() {
        return code.add("fir.box_addr", box).giving(addressType());
    }

    SsaValue elementBytes() {
        int known = box.type().element().bytes();
        return known > 0 ? code.index(known) : code.add("fir.box_elesize", box).giving(FirType.INDEX);
    }

    private boolean hasOpenLength() {
        return variable.type().is("boxchar")
                || (variable.type().element().is("char")
                        && variable.type().element().parameters().contains("?"));
    }

    /** The length of its characters, if their type does not tell it. */
    List<SsaValue> length() {
        return hasOpenLength()
                ? List.of(code.add(
                                "arith.divsi",
                                elementBytes(),
                                code.index(Long.parseLong(
                                        box.type().element().parameters().getFirst())))
                        .giving(FirType.INDEX))
                : List.of();
    }

    SsaValue lower(int dimension) {
        return dimension(dimension).get(0);
    }

    SsaValue extent(int dimension) {
        String known = box.type().data().extents().get(dimension);
        return known.equals("?") ? dimension(dimension).get(1) : code.index(Long.parseLong(known));
    }

    /** In bytes. */
    SsaValue stride(int dimension) {
        return dimension(dimension).get(2);
    }

    List<SsaValue> extents() {
        return IntStream.range(0, rank()).mapToObj(this::extent).toList();
    }

    private List<SsaValue> dimension(int dimension) {
        return dimensions.computeIfAbsent(dimension, _ -> {
            Operation parts = code.add("fir.box_dims", box, code.index(dimension));
            return List.of(parts.giving(FirType.INDEX), parts.giving(FirType.INDEX), parts.giving(FirType.INDEX));
        });
    }

    /** Its bounds as one value, or none for a scalar. */
    List<SsaValue> bounds() {
        return code.bounds(IntStream.range(0, rank())
                .boxed()
                .flatMap(d -> Stream.of(lower(d), extent(d)))
                .toList());
    }

    /** How far its first element lies above its lowest, which only a negative stride makes more than 0. */
    SsaValue bytesBelow() {
        SsaValue below = code.index(0);
        for (int d = 0; d < rank(); d++) {
            below = code.plus(below, code.atLeastZero(code.minus(code.index(0), reach(d))));
        }
        return below;
    }

    /** The bytes from its lowest element to the end of its highest. */
    SsaValue bytes() {
        SsaValue bytes = code.plus(bytesBelow(), elementBytes());
        for (int d = 0; d < rank(); d++) {
            bytes = code.plus(bytes, code.atLeastZero(reach(d)));
        }
        for (int d = 0; d < rank(); d++) {
            bytes = code.select(code.less(code.index(0), extent(d)), bytes, code.index(0));
        }
        return variable.type().holdsDescriptor() || has(variable, "optional")
                ? code.select(code.differ(code.convert(base(), FirType.INDEX), code.index(0)), bytes, code.index(0))
                : bytes;
    }

    private SsaValue reach(int dimension) {
        return code.times(code.atLeastZero(code.minus(extent(dimension), code.index(1))), stride(dimension));
    }

    /** The size of a descriptor of this type. One of a derived type also has the type and a length. */
    static int descriptorBytes(FirType type) {
        FirType descriptor = type.holdsDescriptor() ? type.held() : type;
        return Long.BYTES
                * (HEADER_WORDS
                        + DIMENSION_WORDS * type.rank()
                        + (descriptor.is("class") || type.element().is("type") ? 2 : 0));
    }

    /** A variable of the same type and bounds at another address. */
    SsaValue movedTo(SsaValue address) {
        FirType type = variable.type();
        if (type.is("boxchar")) {
            return code.add("fir.emboxchar", code.convert(address, addressType()), length().getFirst())
                    .giving(type);
        } else if (!type.holdsDescriptor() && !type.isDescriptor()) {
            return code.convert(address, type);
        }
        SsaValue copy = code.spill(box);
        code.store(code.convert(address, FirType.BYTES), code.convert(copy, FirType.BYTES.in("ref")));
        return type.isDescriptor() ? ifPresentAs(code.load(copy)) : ifPresentAs(code.convert(copy, type));
    }

    private SsaValue ifPresentAs(SsaValue other) {
        return has(variable, "optional")
                ? code.select(code.add("fir.is_present", variable).giving(FirType.I1), other, variable)
                : other;
    }
}
