package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.MlirScanner;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;
import org.jspecify.annotations.Nullable;

/** Builds a run of operations, all at one location. Its arithmetic is on indices. */
final class FirCode {
    private static final FirType WORDS = FirType.of("!fir.ref<!fir.array<?xi64>>");

    private final FortranUnit unit;
    private final String location;
    private final List<Operation> operations = new ArrayList<>();

    FirCode(FortranUnit unit, String location) {
        this.unit = unit;
        this.location = location;
    }

    FortranUnit unit() {
        return unit;
    }

    List<Operation> operations() {
        return operations;
    }

    /** A run at the same location, for a region. */
    FirCode nested() {
        return new FirCode(unit, location);
    }

    MlirBlock block() {
        MlirBlock block = new MlirBlock();
        block.operations().addAll(operations);
        return block;
    }

    Operation add(String name, SsaValue... operands) {
        operations.add(new Operation(name, location).taking(List.of(operands)));
        return operations.getLast();
    }

    SsaValue number(long value, FirType type) {
        return add("arith.constant").with("value", value + " : " + type).giving(type);
    }

    SsaValue index(long value) {
        return number(value, FirType.INDEX);
    }

    SsaValue i32(long value) {
        return number(value, FirType.I32);
    }

    SsaValue convert(SsaValue value, FirType type) {
        return value.type().equals(type) ? value : add("fir.convert", value).giving(type);
    }

    SsaValue plus(SsaValue left, SsaValue right) {
        return add("arith.addi", left, right).giving(left.type());
    }

    SsaValue minus(SsaValue left, SsaValue right) {
        return add("arith.subi", left, right).giving(left.type());
    }

    SsaValue times(SsaValue left, SsaValue right) {
        return add("arith.muli", left, right).giving(left.type());
    }

    SsaValue differ(SsaValue left, SsaValue right) {
        return add("arith.cmpi", left, right).with("predicate", "1 : i64").giving(FirType.I1);
    }

    SsaValue less(SsaValue left, SsaValue right) {
        return add("arith.cmpi", left, right).with("predicate", "2 : i64").giving(FirType.I1);
    }

    SsaValue select(SsaValue condition, SsaValue then, SsaValue otherwise) {
        return add("arith.select", condition, then, otherwise).giving(then.type());
    }

    SsaValue atLeastZero(SsaValue value) {
        return select(less(value, index(0)), index(0), value);
    }

    SsaValue load(SsaValue address) {
        return add("fir.load", address).giving(address.type().held());
    }

    void store(SsaValue value, SsaValue address) {
        add("fir.store", value, address);
    }

    /** Storage on the stack, for a type whose unknown length and extents are given. */
    SsaValue local(FirType type, List<SsaValue> length, List<SsaValue> extents) {
        return add("fir.alloca")
                .takingSegments(List.of(length, extents))
                .with("in_type", type.text())
                .giving(type.in("ref"));
    }

    SsaValue local(FirType type) {
        return local(type, List.of(), List.of());
    }

    /** Storage on the heap, for a type whose unknown extents are given. */
    SsaValue allocate(FirType type, List<SsaValue> extents) {
        return add("fir.allocmem")
                .takingSegments(List.of(List.of(), extents))
                .with("in_type", type.text())
                .giving(type.in("heap"));
    }

    /** The address of a copy of the value. */
    SsaValue spill(SsaValue value) {
        SsaValue address = local(value.type());
        store(value, address);
        return address;
    }

    /** The address of one of the 64-bit words at an address. */
    SsaValue word(SsaValue address, int index) {
        return add("fir.coordinate_of", convert(address, WORDS), index(index))
                .with("baseType", WORDS.text())
                .giving(FirType.I64.in("ref"));
    }

    /** The address so many bytes further. */
    SsaValue offset(SsaValue address, SsaValue bytes) {
        FirType array = FirType.of("!fir.ref<!fir.array<?xi8>>");
        return add("fir.coordinate_of", convert(address, array), bytes)
                .with("baseType", array.text())
                .giving(array.element().in("ref"));
    }

    SsaValue address(String symbol, FirType type) {
        return add("fir.address_of")
                .with("symbol", "@" + MlirScanner.quote(symbol))
                .giving(type);
    }

    SsaValue string(String text) {
        String symbol = unit.string(text);
        return address(
                symbol,
                FirType.of(unit.symbol(symbol).orElseThrow().get("type")).in("ref"));
    }

    SsaValue nothing() {
        return add("fir.zero_bits").giving(FirType.BYTES);
    }

    SsaValue shape(List<SsaValue> extents) {
        return add("fir.shape").taking(extents).giving(FirType.of("!fir.shape<" + extents.size() + ">"));
    }

    /** One value for each dimension's lower bound and extent in turn, or none if there are none. */
    List<SsaValue> bounds(List<SsaValue> pairs) {
        return pairs.isEmpty()
                ? List.of()
                : List.of(add("fir.shape_shift")
                        .taking(pairs)
                        .giving(FirType.of("!fir.shapeshift<" + pairs.size() / 2 + ">")));
    }

    /** A descriptor of contiguous data. {@code shape} and {@code length} have one value or none. */
    SsaValue describe(SsaValue address, List<SsaValue> shape, List<SsaValue> length, FirType type) {
        return add("fir.embox")
                .takingSegments(List.of(List.of(address), shape, List.of(), length, List.of()))
                .giving(type);
    }

    /** Calls a function of C. Addresses become its pointers, and indices its longs. */
    Operation call(String function, @Nullable FirType result, SsaValue... arguments) {
        return call(function, result, List.of(arguments), 0);
    }

    /** The same for one that has variable arguments after the first {@code fixed}, unless that is 0. */
    Operation call(String function, @Nullable FirType result, List<SsaValue> arguments, int fixed) {
        List<SsaValue> passed = arguments.stream()
                .map(value -> value.type().is("index")
                        ? convert(value, FirType.I64)
                        : value.type().isInteger() ? value : convert(value, FirType.POINTER))
                .toList();
        boolean variadic = fixed > 0;
        String type = "!llvm.func<" + (result == null ? "void" : result.text())
                + passed.stream()
                        .limit(variadic ? fixed : passed.size())
                        .map(value -> value.type().text())
                        .collect(Collectors.joining(", ", " (", variadic ? ", ...)>" : ")>"));
        if (unit.symbol(function).isEmpty()) {
            unit.add(new Operation("llvm.func", "unknown")
                    .holding(List.of())
                    .with("sym_name", MlirScanner.quote(function))
                    .with("function_type", type));
        }
        Operation call = add("llvm.call")
                .takingSegments(List.of(passed, List.of()))
                .with("callee", "@" + function)
                .with("op_bundle_sizes", "array<i32>");
        if (variadic) {
            call.with("var_callee_type", type);
        }
        if (result != null) {
            call.giving(result);
        }
        return call;
    }

    /** Stops the program with a message if the condition holds. */
    void stopIf(SsaValue condition, String message) {
        FirCode then = nested();
        then.call(FortranRuntime.STOP, null, then.string(message));
        addIf(condition, then);
    }

    /** Adds code that runs only if the condition holds, or always if there is none. */
    void addIf(@Nullable SsaValue condition, FirCode then) {
        if (condition == null) {
            operations.addAll(then.operations);
        } else {
            then.add("fir.result");
            add("fir.if", condition).holding(List.of(then.block())).holding(List.of());
        }
    }

    /** Adds loops that count from 1 to each extent, with the first innermost. */
    void loops(List<SsaValue> extents, BiConsumer<FirCode, List<SsaValue>> iteration) {
        List<MlirBlock> bodies =
                Stream.generate(MlirBlock::new).limit(extents.size()).toList();
        FirCode body = nested();
        iteration.accept(
                body,
                bodies.stream().map(block -> block.addArgument(FirType.INDEX)).toList());
        for (int d = 0; d < extents.size(); d++) {
            body.add("fir.result");
            bodies.get(d).operations().addAll(body.operations);
            body = nested();
            SsaValue one = body.index(1);
            body.add("fir.do_loop")
                    .takingSegments(List.of(List.of(one), List.of(extents.get(d)), List.of(one), List.of(), List.of()))
                    .holding(List.of(bodies.get(d)));
        }
        operations.addAll(body.operations);
    }

    /** Adds the blocks of a region, which end in {@code acc.yield} or {@code acc.terminator} where they are left. */
    void inline(List<MlirBlock> region) {
        if (region.size() == 1 && isEnd(region.getFirst().operations().getLast())) {
            List<Operation> all = region.getFirst().operations();
            operations.addAll(all.subList(0, all.size() - 1));
        } else {
            endWith(region, "scf.yield");
            add("scf.execute_region").holding(region);
        }
    }

    /** Has such blocks end in another operation. */
    static void endWith(List<MlirBlock> region, String terminator) {
        region.stream()
                .map(block -> block.operations().getLast())
                .filter(FirCode::isEnd)
                .forEach(end -> end.rename(terminator));
    }

    private static boolean isEnd(Operation operation) {
        return operation.is("acc.yield") || operation.is("acc.terminator");
    }
}
