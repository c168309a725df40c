package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** Rewrites the array statements of device code so that flang makes loops of them, and not calls of its library. */
final class ArraySyntax {
    private final FortranUnit unit;
    private final Set<String> reached = new HashSet<>();

    private ArraySyntax(FortranUnit unit) {
        this.unit = unit;
    }

    /** Device code is the regions, the procedures that a region of any file may call, and what those call in this file. */
    static void rewrite(FortranUnit unit) {
        ArraySyntax syntax = new ArraySyntax(unit);
        for (Operation function : unit.functions()) {
            function.inside().stream()
                    .filter(operation -> operation.is(Directives.REGION))
                    .forEach(region -> syntax.rewrite(region, true));
            if (isRoutine(function)) {
                syntax.reach(function.text("sym_name"));
            }
        }
    }

    static boolean isRoutine(Operation function) {
        return function.has("acc.routine_info")
                || function.get("fir.proc_attrs").matches(".*(pure|elemental).*");
    }

    private void reach(String function) {
        if (reached.add(function)) {
            unit.symbol(function).ifPresent(found -> {
                rewrite(found, false);
                // The outliner must find the loops of a region as they are.
                if (found.inside().stream().noneMatch(operation -> operation.is(Directives.REGION))) {
                    CountedLoops.rewriteInside(unit, found);
                }
            });
        }
    }

    /** A procedure also runs on the host, and keeps all of its meaning there. */
    private void rewrite(Operation outer, boolean isRegion) {
        if (isRegion) {
            MaskedAssignments.rewriteInside(unit, outer);
        }
        Map<SsaValue, SsaValue> copies = new HashMap<>();
        LibraryResults results = new LibraryResults();
        RecordArrays records = isRegion ? new RecordArrays(outer) : null;
        outer.rewriteInside(operation -> {
            FirCode code = new FirCode(unit, operation.location());
            if (records != null && records.rewrite(code, operation)) {
                return code.operations();
            }
            switch (operation.name()) {
                case "hlfir.assign" -> {
                    code.operations().add(assignment(code, operation, isRegion));
                    return code.operations();
                }
                case "hlfir.copy_in" -> {
                    if (isRegion
                            && operation.operand(0).type().rank() > 0
                            && operation.operand(0).type().element().bytes() > 0) {
                        copies.put(operation.results().getLast(), copyIn(code, operation));
                        return code.operations();
                    }
                }
                case "hlfir.copy_out" -> {
                    if (copies.get(operation.original(1)) instanceof SsaValue copy) {
                        operation.operands().stream()
                                .skip(2)
                                .filter(variable -> !variable.equals(copy))
                                .forEach(variable -> code.add("hlfir.assign", copy, variable));
                        return code.operations();
                    }
                }
                case "fir.dispatch", "fir.select_type" -> {
                    if (isRegion) {
                        throw unit.refusal(
                                operation,
                                "a region cannot choose by the dynamic type of an object; do that before the region, or declare the binding non_overridable");
                    }
                }
                case "fir.call" -> reach(operation.text("callee"));
                default -> {}
            }
            if (!results.rewrite(code, operation) && !(isRegion && ReducingIntrinsics.rewrite(code, operation))) {
                code.operations().add(operation);
            }
            return code.operations();
        });
    }

    /** Adds what must come first, and gives the last operation. A variable on the right becomes an expression of its elements. */
    private static Operation assignment(FirCode code, Operation assignment, boolean isRegion) {
        SsaValue from = assignment.operand(0);
        SsaValue to = assignment.operand(1);
        if (to.type().element().bytes() == 0 || (assignment.has("realloc") && !isRegion)) {
            return assignment;
        }
        if (assignment.has("realloc")) {
            assignment.remove("realloc");
            to = allocated(code, from, to);
        }
        if (from.type().rank() > 0 && !from.type().is("!hlfir.expr")) {
            SsaValue variable = from;
            from = elemental(
                    code, variable, variable.type().element(), (each, indices) -> element(each, variable, indices));
            code.operations().add(assignment.taking(List.of(from, to)));
            return new Operation("hlfir.destroy", assignment.location()).taking(List.of(from));
        }
        return assignment.taking(List.of(from, to));
    }

    /** The array that an allocatable is, which must have the shape of what is assigned to it. */
    static SsaValue allocated(FirCode code, SsaValue from, SsaValue variable) {
        Storage to = new Storage(code, variable);
        List<SsaValue> extents = extents(code, from);
        for (int d = 0; d < extents.size(); d++) {
            code.stopIf(
                    code.differ(extents.get(d), to.extent(d)),
                    "this assignment would allocate " + Captures.nameOf(variable)
                            + " anew, which a region cannot; allocate it with the right shape first");
        }
        return to.rank() == 0 ? to.base() : to.box();
    }

    /** Those of a variable or an expression. */
    static List<SsaValue> extents(FirCode code, SsaValue array) {
        int rank = array.type().rank();
        if (rank == 0) {
            return List.of();
        } else if (!array.type().is("!hlfir.expr")) {
            return new Storage(code, array).extents();
        }
        SsaValue shape = array.isFrom("hlfir.elemental")
                ? array.definer().operand(0)
                : code.add("hlfir.shape_of", array).giving(FirType.of("!fir.shape<" + rank + ">"));
        return shape.isFrom("fir.shape")
                ? shape.definer().operands().stream()
                        .map(extent -> code.convert(extent, FirType.INDEX))
                        .toList()
                : IntStream.range(0, rank)
                        .mapToObj(d -> code.add("hlfir.get_extent", shape)
                                .with("dim", d + " : index")
                                .giving(FirType.INDEX))
                        .toList();
    }

    /** The element of a variable or an expression at indices that count from 1. */
    static SsaValue element(FirCode code, SsaValue array, List<SsaValue> indices) {
        FirType element = array.type().element();
        if (array.type().is("!hlfir.expr")) {
            return code.add("hlfir.apply")
                    .takingSegments(List.of(List.of(array), indices, List.of()))
                    .giving(element);
        }
        return code.load(address(code, array, indices));
    }

    static SsaValue address(FirCode code, SsaValue array, List<SsaValue> indices) {
        List<SsaValue> subscripts = new ArrayList<>(indices);
        // A section counts from 1, and flang sees that two of them are the same only if their indices are.
        boolean section = array.isFrom("hlfir.designate")
                && array.definer().list("is_triplet").contains("true");
        if (array.type().isDescriptor() && !section) {
            Storage storage = new Storage(code, array);
            for (int d = 0; d < indices.size(); d++) {
                subscripts.set(d, code.plus(indices.get(d), code.minus(storage.lower(d), code.index(1))));
            }
        }
        return code.add("hlfir.designate")
                .takingSegments(List.of(List.of(array), List.of(), subscripts, List.of(), List.of(), List.of()))
                .with(
                        "is_triplet",
                        "array<i1: " + String.join(", ", Collections.nCopies(indices.size(), "false")) + ">")
                .giving(array.type().element().in("ref"));
    }

    /** An expression with the shape of an array. */
    static SsaValue elemental(
            FirCode code, SsaValue like, FirType type, BiFunction<FirCode, List<SsaValue>, SsaValue> element) {
        return elemental(code, extents(code, like), type, element);
    }

    static SsaValue elemental(
            FirCode code, List<SsaValue> extents, FirType type, BiFunction<FirCode, List<SsaValue>, SsaValue> element) {
        SsaValue shape = code.shape(extents);
        MlirBlock body = new MlirBlock();
        List<SsaValue> indices = Stream.generate(() -> body.addArgument(FirType.INDEX))
                .limit(extents.size())
                .toList();
        FirCode inside = code.nested();
        inside.add("hlfir.yield_element", element.apply(inside, indices));
        body.operations().addAll(inside.operations());
        return code.add("hlfir.elemental")
                .takingSegments(List.of(List.of(shape), List.of(), List.of()))
                .with("unordered", "unit")
                .holding(List.of(body))
                .giving(FirType.of("!hlfir.expr<" + "?x".repeat(indices.size()) + type + ">"));
    }

    /** Whether an argument is a section with gaps, whatever its array is: it has a subscript before a range, or a step. */
    private static boolean isStrided(SsaValue argument) {
        if (!argument.isFrom("hlfir.designate")) {
            return false;
        }
        List<String> ranges = argument.definer().list("is_triplet");
        Iterator<SsaValue> subscripts = argument.definer().segments().get(2).iterator();
        boolean strided = argument.definer().has("component")
                || Collections.indexOfSubList(ranges, List.of("false", "true")) >= 0;
        for (String range : ranges) {
            subscripts.next();
            if (range.equals("true")) {
                subscripts.next();
                strided |= subscripts.next().constant().orElse(0) != 1;
            }
        }
        return strided || Collections.frequency(ranges, "true") > 1;
    }

    /** A section that has gaps only if its array has is passed as it is, since a choice of two addresses would hide what is accessed. */
    private static SsaValue copyIn(FirCode code, Operation operation) {
        SsaValue argument = operation.operand(0);
        if (!isStrided(argument)) {
            Storage storage = new Storage(code, argument);
            SsaValue dense = storage.extents().stream().reduce(storage.elementBytes(), code::times);
            code.stopIf(
                    code.differ(storage.bytes(), dense),
                    Captures.nameOf(argument)
                            + " has gaps, and is passed to a dummy of explicit shape; make the dummy assumed-shape");
        }
        SsaValue copy = isStrided(argument) ? new Privates(code).make(argument, operation, true) : argument;
        operation.result().replaceBy(copy);
        return copy;
    }
}
