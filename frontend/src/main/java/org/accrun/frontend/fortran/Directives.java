package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Region;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirScanner;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/**
 * Lowers the operations of OpenACC in one function's HLFIR. A compute construct is left as an {@code acc.serial} without clauses,
 * so that flang can turn its array syntax into loops while it still sees the declarations around it.
 */
final class Directives {
    static final String REGION = "acc.serial";

    /** What flang adds beside a directive, for the end of a clause or the bounds of a section. The directive says it all. */
    private static final Set<String> REDUNDANT =
            Set.of("acc.bounds", "acc.copyout", "acc.delete", "acc.detach", "acc.update_host");

    private final FortranUnit unit;
    private final Operation function;
    private final Declares declares;
    private final boolean offloadsConcurrent;
    private boolean inRegion;

    /** With {@code offloadsConcurrent}, a {@code do concurrent} outside any region becomes one. */
    Directives(FortranUnit unit, Operation function, boolean offloadsConcurrent) {
        this.unit = unit;
        this.function = function;
        this.declares = new Declares(unit, function);
        this.offloadsConcurrent = offloadsConcurrent;
    }

    void lower() {
        lowerInside(function);
    }

    private void lowerInside(Operation operation) {
        operation.blocks().forEach(block -> block.rewrite(this::lower));
    }

    private List<Operation> lower(Operation operation) {
        FirCode code = new FirCode(unit, operation.location());
        switch (operation.name()) {
            case "acc.parallel" -> compute(code, operation, Region.Construct.PARALLEL);
            case "acc.kernels" -> compute(code, operation, Region.Construct.KERNELS);
            case "acc.serial" -> compute(code, operation, Region.Construct.SERIAL);
            case "acc.data" -> data(code, operation);
            case "acc.host_data" -> hostData(code, operation);
            case "acc.enter_data", "acc.exit_data", "acc.update", "acc.wait", "acc.init", "acc.shutdown", "acc.set" ->
                ExecutableDirectives.lower(code, operation);
            case "acc.declare_enter" -> declares.enter(code, operation);
            case "acc.declare_exit" -> declares.leave(code, operation);
            case "acc.cache" -> new DataItem(operation).useOriginal();
            case "acc.loop" -> new MarkedLoop(code, operation, this::lowerInside).lower();
            case "acc.atomic.read", "acc.atomic.write", "acc.atomic.update", "acc.atomic.capture" ->
                AtomicStatements.lower(code, operation);
            case "fir.do_concurrent" -> concurrent(code, operation);
            case "fir.save_result" -> {
                // That of a routine whose call has been replaced.
                if (operation.operand(0).isFrom("fir.load")) {
                    code.store(operation.operand(0), operation.operand(1));
                } else {
                    code.operations().add(operation);
                }
            }
            case "hlfir.declare" -> declaration(code, operation);
            case "fir.call" -> declares.around(code, operation, () -> RoutineCalls.lower(code, operation));
            case "acc.yield", "acc.terminator" -> code.operations().add(operation);
            default -> {
                if (!operation.name().startsWith("acc.")) {
                    lowerInside(operation);
                    declares.around(code, operation, () -> code.operations().add(operation));
                } else if (!operation.has("dataClause") && !REDUNDANT.contains(operation.name())) {
                    throw unit.refusal(
                            operation, "accrun cannot run the directive that flang calls " + operation.name());
                }
            }
        }
        return code.operations();
    }

    private void compute(FirCode code, Operation operation, Region.Construct construct) {
        List<List<SsaValue>> clauses = new ArrayList<>(operation.segments());
        if (construct == Region.Construct.SERIAL) {
            clauses.addAll(2, Collections.nCopies(3, List.of()));
        }
        DirectiveCall call = new DirectiveCall(code, construct.name().toLowerCase(Locale.ROOT), operation);
        call.tunable("async", "asyncOperands", clauses.get(0));
        call.tunable("wait", "waitOperands", clauses.get(1));
        call.tunable("num_gangs", "numGangs", clauses.get(2));
        call.tunable("num_workers", "numWorkers", clauses.get(3));
        call.tunable("vector_length", "vectorLength", clauses.get(4));
        call.optional("if", clauses.get(5));
        call.optional("self", clauses.get(6));
        call.flag("self", "selfAttr");
        List<DataItem> reduced = DataItem.of(clauses.get(7));
        List<DataItem> items = clauses.subList(7, clauses.size()).stream()
                .flatMap(clause -> DataItem.of(clause).stream())
                .toList();
        items.forEach(call::add);
        items.forEach(item -> item.entry().result().replaceBy(named(code, item)));
        enclose(
                code,
                call,
                operation,
                () -> region(code, operation, construct, inside -> {
                    reduced.forEach(item -> ReductionMarkers.mark(inside, 0, item));
                    lowerInside(operation);
                    inside.inline(operation.body());
                }));
    }

    /** A component that a clause names becomes a variable of its own, so that the region needs no more of its object. */
    private SsaValue named(FirCode code, DataItem item) {
        SsaValue variable = item.variable();
        if (!variable.isFrom("hlfir.designate") || !variable.type().holdsDescriptor()) {
            return variable;
        }
        Operation declaration = code.add("hlfir.declare")
                .takingSegments(List.of(List.of(variable), List.of(), List.of(), List.of(), List.of()))
                .with("fortran_attrs", variable.definer().get("fortran_attrs"))
                .with("uniq_name", MlirScanner.quote(item.name()));
        declaration.giving(variable.type());
        declaration.giving(variable.type());
        return declaration.result();
    }

    @SuppressWarnings("EnumOrdinal") // The lifter reads the marker in the same compilation; it is never stored.
    private void region(FirCode code, Operation directive, Region.Construct construct, Consumer<FirCode> body) {
        if (inRegion) {
            throw unit.refusal(directive, "a compute construct cannot stand inside another");
        }
        Position position = unit.position(directive);
        FirCode inside = code.nested();
        inside.call(
                "__accrun_region",
                null,
                inside.i32(construct.ordinal()),
                inside.string(position.file()),
                inside.i32(position.line()),
                inside.i32(position.column()));
        inRegion = true;
        body.accept(inside);
        inRegion = false;
        inside.add("acc.yield");
        code.add(REGION).takingSegments(Collections.nCopies(8, List.of())).holding(List.of(inside.block()));
    }

    /** Enters a construct, and leaves it after its body. */
    private void enclose(FirCode code, DirectiveCall call, Operation directive, Runnable body) {
        if (directive.has("defaultAttr")) {
            call.row("default_" + MlirScanner.word(directive.get("defaultAttr")), List.of(), "");
        }
        int first = unit.next();
        List<Operation> before = List.copyOf(code.operations());
        code.operations().clear();
        body.run();
        List<Operation> inside = List.copyOf(code.operations());
        code.operations().clear();
        code.operations().addAll(before);
        call.row("scope", List.of(), Declares.scope(unit, function, first, unit.next()));
        SsaValue construct = call.enter();
        code.operations().addAll(inside);
        DirectiveCall.leave(code, construct);
    }

    private void data(FirCode code, Operation operation) {
        List<List<SsaValue>> clauses = operation.segments();
        DirectiveCall call = new DirectiveCall(code, "data", operation);
        call.optional("if", clauses.get(0));
        call.tunable("async", "asyncOperands", clauses.get(1));
        call.tunable("wait", "waitOperands", clauses.get(2));
        List<DataItem> items = DataItem.of(clauses.get(3));
        items.forEach(call::add);
        items.forEach(DataItem::useOriginal);
        enclose(code, call, operation, () -> {
            lowerInside(operation);
            code.inline(operation.body());
        });
    }

    private void hostData(FirCode code, Operation operation) {
        List<List<SsaValue>> clauses = operation.segments();
        for (DataItem item : DataItem.of(clauses.get(1))) {
            Storage storage = new Storage(code, item.variable());
            DirectiveCall call = new DirectiveCall(code, "host_data", operation);
            call.row(
                    "use_device",
                    List.of(
                            code.spill(code.convert(storage.base(), FirType.BYTES)),
                            code.index(Long.BYTES),
                            code.index(1)),
                    item.name());
            call.optional("if", clauses.get(0));
            call.flag("if_present", "ifPresent");
            item.entry()
                    .result()
                    .replaceBy(storage.movedTo(code.convert(
                            call.call("__accrun_use_device", FirType.POINTER).result(), FirType.BYTES)));
        }
        lowerInside(operation);
        code.inline(operation.body());
    }

    private void concurrent(FirCode code, Operation operation) {
        Consumer<FirCode> loop = inside -> MarkedLoop.concurrent(inside, operation, this::lowerInside);
        if (inRegion) {
            loop.accept(code);
        } else if (offloadsConcurrent && operation.inside().stream().noneMatch(FortranRuntime::needsHost)) {
            enclose(
                    code,
                    new DirectiveCall(code, "kernels", operation),
                    operation,
                    () -> region(code, operation, Region.Construct.KERNELS, loop));
        } else {
            lowerInside(operation);
            code.operations().add(operation);
        }
    }

    /** flang declares the variable of a clause again inside its construct. Unless it has new storage there, the old name will do. */
    private static void declaration(FirCode code, Operation operation) {
        SsaValue storage = operation.operand(0);
        if (!operation.original(0).equals(storage)) {
            List<SsaValue> old =
                    storage.isFrom("hlfir.declare") ? storage.definer().results() : List.of();
            if (!old.isEmpty()
                    && old.getFirst().type().equals(operation.result().type())) {
                operation.result().replaceBy(old.getFirst());
                SsaValue raw = operation.results().getLast();
                raw.replaceBy(raw.type().equals(old.getLast().type()) ? old.getLast() : old.getFirst());
                return;
            }
            List<List<SsaValue>> segments = new ArrayList<>(operation.segments());
            segments.set(3, List.of());
            operation.takingSegments(segments).remove("dummy_arg_no");
        }
        code.operations().add(operation);
    }
}
