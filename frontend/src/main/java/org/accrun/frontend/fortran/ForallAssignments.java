package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;
import org.jspecify.annotations.Nullable;

/**
 * Turns each statement of a {@code forall} into two nests, with a temporary array between them. flang would call its library to assign a
 * section, and would push the values of a statement that reads what it assigns on a stack, which only one thread can do. It also misses that a store through a pointer changes the mask.
 */
final class ForallAssignments {
    private static final int BODY = 3;

    private final FirCode code;

    /** One {@code hlfir.forall} for each index, the outermost first, and the variable of each. */
    private final List<Operation> levels = new ArrayList<>();

    private final List<SsaValue> variables = new ArrayList<>();
    private final List<SsaValue> firsts = new ArrayList<>();
    private final List<SsaValue> steps = new ArrayList<>();
    private final List<SsaValue> counts = new ArrayList<>();
    private final List<Operation> statements;
    private @Nullable Operation mask;

    private ForallAssignments(FortranUnit unit, Operation forall) {
        code = new FirCode(unit, forall.location());
        List<Operation> inside = List.of(forall);
        while (inside.size() == 1 && inside.getFirst().is("hlfir.forall")) {
            levels.add(inside.getFirst());
            inside = contents(levels.getLast().regions().get(BODY));
            if (!inside.isEmpty() && inside.getFirst().is("hlfir.forall_index")) {
                variables.add(inside.getFirst().result());
                inside = inside.subList(1, inside.size());
            }
        }
        if (inside.size() == 1 && inside.getFirst().is("hlfir.forall_mask")) {
            mask = inside.getFirst();
            inside = contents(mask.regions().get(1));
        }
        statements = inside;
    }

    /** One whose indices or sections do not span a rectangle stays as it is. */
    static List<Operation> rewrite(FortranUnit unit, Operation forall) {
        ForallAssignments assignments = new ForallAssignments(unit, forall);
        return assignments.isRectangular()
                        && (assignments.mask != null
                                || assignments.assignsSections()
                                || assignments.readsWhatItAssigns())
                ? assignments.write()
                : List.of(forall);
    }

    private static List<Operation> contents(List<MlirBlock> region) {
        return region.getFirst().operations().stream()
                .filter(operation -> !operation.is("fir.end"))
                .toList();
    }

    private static Stream<SsaValue> operandsIn(List<MlirBlock> region) {
        return operationsIn(region).flatMap(operation -> operation.operands().stream());
    }

    private static Stream<Operation> operationsIn(List<MlirBlock> region) {
        return region.stream()
                .flatMap(block -> block.operations().stream())
                .flatMap(operation -> Stream.concat(Stream.of(operation), operation.inside().stream()));
    }

    private static SsaValue target(Operation statement) {
        return AssignmentParts.end(statement.regions().get(1)).operand(0);
    }

    private static SsaValue whole(SsaValue part) {
        return part.isFrom("hlfir.designate") || part.isFrom("fir.load")
                ? whole(part.definer().operand(0))
                : part;
    }

    private boolean isRectangular() {
        return variables.size() == levels.size()
                && levels.stream()
                        .flatMap(level -> level.regions().subList(0, BODY).stream())
                        .flatMap(ForallAssignments::operandsIn)
                        .noneMatch(variables::contains)
                && statements.stream()
                        .allMatch(statement -> statement.is("hlfir.region_assign")
                                && AssignmentParts.isPlain(statement)
                                && hasFixedPlace(statement));
    }

    /** Whether the left side has one shape for all indices, and subscripts that the statement cannot change. */
    private boolean hasFixedPlace(Operation statement) {
        List<MlirBlock> left = statement.regions().get(1);
        SsaValue target = target(statement);
        return target.isFrom("hlfir.designate")
                && !target.type().holdsDescriptor()
                && operandsIn(left).filter(whole(target)::equals).count() == 1
                && operationsIn(left)
                        .noneMatch(operation -> operation.is("fir.call")
                                || !operation.blocks().isEmpty()
                                || (operation.is("fir.load")
                                        && operation.operand(0).isFrom("hlfir.designate")
                                        && operation
                                                .result()
                                                .type()
                                                .equals(target.type().element())))
                && (target.type().rank() == 0
                        || (shape(target).isFrom("fir.shape")
                                && Collections.disjoint(sources(shape(target), left), variables)));
    }

    private static SsaValue shape(SsaValue section) {
        return section.definer().operands().getLast();
    }

    /** A value, and all that a region computes it from. */
    private static Set<SsaValue> sources(SsaValue value, List<MlirBlock> region) {
        Set<SsaValue> found = new HashSet<>(Set.of(value));
        for (Operation operation : region.getFirst().operations().reversed()) {
            if (!Collections.disjoint(operation.results(), found)) {
                found.addAll(operation.operands());
            }
        }
        return found;
    }

    private boolean assignsSections() {
        return statements.stream()
                .anyMatch(statement -> target(statement).type().rank() > 0);
    }

    private boolean readsWhatItAssigns() {
        List<SsaValue> assigned =
                statements.stream().map(statement -> whole(target(statement))).toList();
        return statements.stream()
                .flatMap(statement -> operandsIn(statement.body()))
                .anyMatch(assigned::contains);
    }

    private List<Operation> write() {
        List<Operation> cleanUp = new ArrayList<>();
        for (Operation level : levels) {
            List<SsaValue> bounds = level.regions().subList(0, BODY).stream()
                    .map(bound -> bound.isEmpty()
                            ? code.index(1)
                            : code.convert(AssignmentParts.evaluate(bound, code, cleanUp), FirType.INDEX))
                    .toList();
            firsts.addFirst(bounds.get(0));
            steps.addFirst(bounds.get(2));
            SsaValue span = code.plus(code.minus(bounds.get(1), bounds.get(0)), bounds.get(2));
            counts.addFirst(code.atLeastZero(
                    code.add("arith.divsi", span, bounds.get(2)).giving(FirType.INDEX)));
        }
        SsaValue chosen = mask instanceof Operation masked
                ? temporary(
                        counts,
                        AssignmentParts.LOGICAL,
                        cleanUp,
                        (each, indices) ->
                                each.convert(at(each, masked.body(), indices, List.of()), AssignmentParts.LOGICAL))
                : null;
        statements.forEach(statement -> assign(statement, chosen));
        code.operations().addAll(cleanUp);
        return code.operations();
    }

    private void assign(Operation statement, @Nullable SsaValue chosen) {
        SsaValue target = target(statement);
        FirType type = target.type().element();
        int rank = target.type().rank();
        List<SsaValue> extents = new ArrayList<>(
                rank == 0
                        ? List.of()
                        : extents(shape(target), statement.regions().get(1)));
        extents.addAll(counts);
        AssignmentParts.Mask holds = chosen == null
                ? null
                : (each, indices) -> each.convert(
                        ArraySyntax.element(each, chosen, indices.subList(rank, indices.size())), FirType.I1);
        List<Operation> cleanUp = new ArrayList<>();
        SsaValue values = temporary(
                extents,
                type,
                cleanUp,
                (each, indices) -> AssignmentParts.choose(
                        each,
                        holds,
                        indices,
                        then -> then.convert(
                                at(
                                        then,
                                        statement.body(),
                                        indices.subList(rank, indices.size()),
                                        indices.subList(0, rank)),
                                type),
                        otherwise -> otherwise.add("fir.zero_bits").giving(type)));
        code.loops(extents, (each, indices) -> {
            FirCode store = each.nested();
            bind(store, statement.regions().get(1), indices.subList(rank, indices.size()));
            SsaValue place = AssignmentParts.evaluate(statement.regions().get(1), store, new ArrayList<>());
            store.add(
                    "hlfir.assign",
                    ArraySyntax.element(store, values, indices),
                    rank == 0 ? place : ArraySyntax.address(store, place, indices.subList(0, rank)));
            each.addIf(holds == null ? null : holds.holds(each, indices), store);
        });
        code.operations().addAll(cleanUp);
    }

    /** Computes the extents of a section once more, before the loops. */
    private List<SsaValue> extents(SsaValue shape, List<MlirBlock> region) {
        Set<SsaValue> needed = sources(shape, region);
        Map<SsaValue, SsaValue> copies = new HashMap<>();
        for (Operation operation : region.getFirst().operations()) {
            if (!Collections.disjoint(operation.results(), needed)) {
                Operation copy = operation.copy(operand -> copies.getOrDefault(operand, operand));
                code.operations().add(copy);
                for (int i = 0; i < copy.results().size(); i++) {
                    copies.put(operation.results().get(i), copy.results().get(i));
                }
            }
        }
        return copies.getOrDefault(shape, shape).definer().operands().stream()
                .map(extent -> code.convert(extent, FirType.INDEX))
                .toList();
    }

    private SsaValue temporary(
            List<SsaValue> extents,
            FirType type,
            List<Operation> cleanUp,
            BiFunction<FirCode, List<SsaValue>, SsaValue> element) {
        TemporaryArray made = TemporaryArray.of(code, extents, type, element);
        cleanUp.addFirst(made.release());
        return made.array();
    }

    /** The value of a region at some of the indices, and that of one element if it is an array. */
    private SsaValue at(FirCode into, List<MlirBlock> region, List<SsaValue> indices, List<SsaValue> subscripts) {
        bind(into, region, indices);
        List<Operation> cleanUp = new ArrayList<>();
        SsaValue value = AssignmentParts.evaluate(region, into, cleanUp);
        SsaValue element = value.type().rank() > 0
                ? ArraySyntax.element(into, value, subscripts)
                : value.type().isAddress() ? into.load(value) : value;
        into.operations().addAll(cleanUp);
        return element;
    }

    /** Has a region read the values that go with these counts, the innermost first. */
    private void bind(FirCode into, List<MlirBlock> region, List<SsaValue> indices) {
        Map<SsaValue, SsaValue> places = new HashMap<>();
        for (int d = 0; d < indices.size(); d++) {
            SsaValue variable = variables.reversed().get(d);
            SsaValue value =
                    into.plus(firsts.get(d), into.times(into.minus(indices.get(d), into.index(1)), steps.get(d)));
            places.put(variable, into.spill(into.convert(value, variable.type().held())));
        }
        operationsIn(region)
                .forEach(operation -> operation.taking(operation.operands().stream()
                        .map(operand -> places.getOrDefault(operand, operand))
                        .toList()));
    }
}
