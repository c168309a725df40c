package org.accrun.frontend.fortran;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.MlirScanner;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** A {@code loop} directive or a {@code do concurrent}: plain loops, the markers that the lifter reads, and the private variables. */
final class MarkedLoop {
    private final FirCode code;
    private final Operation loop;
    private final Consumer<Operation> lowerInside;
    private final int id;

    /** {@code lowerInside} lowers the directives in the body. */
    MarkedLoop(FirCode code, Operation loop, Consumer<Operation> lowerInside) {
        this.code = code;
        this.loop = loop;
        this.lowerInside = lowerInside;
        this.id = code.unit().next();
    }

    void lower() {
        List<List<SsaValue>> clauses = loop.segments();
        LoopClauses written = new LoopClauses(loop);
        for (DataItem item : DataItem.of(clauses.get(10))) {
            ReductionMarkers.mark(code, id, item);
            item.useOriginal();
        }
        int depth = Math.max(written.depth(), clauses.getFirst().size());
        FirCode inner = code.nested();
        Privates outside = new Privates(code);
        Privates inside = new Privates(inner);
        List<MlirBlock> entries = loop.has("unstructured") ? entries(depth) : List.of();
        for (DataItem item : DataItem.of(
                Stream.concat(clauses.get(8).stream(), clauses.get(9).stream()).toList())) {
            boolean shared =
                    written.isSequential() || isSetIn(entries.subList(0, Math.max(0, entries.size() - 1)), item);
            boolean initialised = item.entry().is("acc.firstprivate") || Privates.isOnlyRead(item, loop);
            item.entry()
                    .result()
                    .replaceBy((shared ? outside : inside).make(item.variable(), item.entry(), initialised));
        }
        lowerInside.accept(loop);
        written.mark(code, id, depth);
        if (entries.isEmpty()) {
            nest(clauses, inner, inside);
        } else {
            branches(entries, inner, inside);
        }
        outside.release(code);
    }

    static void concurrent(FirCode code, Operation wrapper, Consumer<Operation> lowerInside) {
        List<Operation> counters = wrapper.body().getFirst().operations();
        new MarkedLoop(code, counters.getLast(), lowerInside).lowerConcurrent(counters.subList(0, counters.size() - 1));
    }

    /** The arguments of the body are the indices, the local variables and the reduced ones. */
    private void lowerConcurrent(List<Operation> counters) {
        List<List<SsaValue>> clauses = loop.segments();
        int depth = clauses.getFirst().size();
        Iterator<SsaValue> arguments = loop.body().getFirst().arguments().listIterator(depth);
        FirCode inner = code.nested();
        inner.operations().addAll(counters);
        Privates locals = new Privates(inner);
        for (int i = 0; i < clauses.get(3).size(); i++) {
            Operation recipe = code.unit()
                    .symbol(MlirScanner.unquote(loop.list("local_syms").get(i)))
                    .orElseThrow();
            arguments
                    .next()
                    .replaceBy(locals.make(
                            clauses.get(3).get(i),
                            loop,
                            recipe.get("locality_specifier_type").contains("local_init")));
        }
        for (int i = 0; i < clauses.get(4).size(); i++) {
            ReductionMarkers.markWhole(
                    code,
                    id,
                    clauses.get(4).get(i),
                    MlirScanner.word(loop.list("reduce_attrs").get(i)),
                    loop);
            arguments.next().replaceBy(clauses.get(4).get(i));
        }
        lowerInside.accept(loop);
        loop.body().getLast().operations().add(new Operation("acc.yield", loop.location()));
        LoopClauses.markIndependent(code, id, depth);
        nest(clauses, inner, locals);
    }

    /** The first three clauses are the bounds and the steps. {@code inner} begins each iteration. */
    private void nest(List<List<SsaValue>> clauses, FirCode inner, Privates privates) {
        int depth = clauses.getFirst().size();
        List<String> places = code.unit().places(loop);
        List<MlirBlock> bodies = Stream.generate(MlirBlock::new).limit(depth).toList();
        List<SsaValue> counters = loop.body().getFirst().arguments();
        for (int level = 0; level < depth; level++) {
            counters.get(level)
                    .replaceBy(inner.convert(
                            bodies.get(level).addArgument(FirType.INDEX),
                            counters.get(level).type()));
        }
        counters.clear();
        inner.inline(loop.body());
        privates.release(inner);
        List<Operation> body = inner.operations();
        for (int level = depth - 1; level >= 0; level--) {
            List<List<SsaValue>> bounds = new ArrayList<>();
            for (List<SsaValue> bound : clauses.subList(0, 3)) {
                bounds.add(List.of(code.convert(bound.get(level), FirType.INDEX)));
            }
            bounds.addAll(List.of(List.of(), List.of()));
            String place = places.isEmpty() ? loop.location() : places.get(Math.max(0, places.size() - depth + level));
            bodies.get(level).operations().addAll(body);
            bodies.get(level).operations().add(new Operation("fir.result", place));
            body = List.of(
                    new Operation("fir.do_loop", place).takingSegments(bounds).holding(List.of(bodies.get(level))));
        }
        code.operations().add(body.getFirst().with("loopAnnotation", annotation()));
    }

    private String annotation() {
        return "#llvm.loop_annotation<pipeline = <initiationinterval = " + id + " : i32>>";
    }

    /**
     * A loop with jumps is a region of blocks. These are the one that enters it, and then for each level the one that begins an
     * iteration. Each but the last goes to a loop's test.
     */
    private List<MlirBlock> entries(int depth) {
        List<MlirBlock> entries = new ArrayList<>(List.of(loop.body().getFirst()));
        while (entries.size() <= depth) {
            MlirBlock test = test(entries.getLast());
            entries.add(test.operations().getLast().successors().getFirst());
        }
        return entries;
    }

    private MlirBlock test(MlirBlock entry) {
        Operation jump = entry.operations().getLast();
        if (!jump.is("cf.br")) {
            throw code.unit()
                    .refusal(
                            loop,
                            "accrun cannot find the loops of this directive; make them tightly nested `do` loops");
        }
        MlirBlock next = jump.successors().getFirst();
        return next.operations().getLast().is("cf.cond_br") ? next : test(next);
    }

    /** Whether the blocks assign to the variable, which is then a counter. */
    private static boolean isSetIn(List<MlirBlock> blocks, DataItem item) {
        return blocks.stream()
                .flatMap(block -> block.operations().stream())
                .filter(operation ->
                        operation.is("fir.store") && operation.operand(1).isFrom("hlfir.declare"))
                .anyMatch(store -> store.operand(1)
                        .definer()
                        .operand(0)
                        .equals(item.entry().result()));
    }

    /** What is private comes to life where an iteration begins, so its declaration moves there. */
    private void branches(List<MlirBlock> entries, FirCode inner, Privates privates) {
        List<Operation> first = entries.getFirst().operations();
        List<Operation> moved = first.stream()
                .filter(operation -> operation.is("hlfir.declare") && privates.has(operation.operand(0)))
                .toList();
        first.removeAll(moved);
        inner.operations().addAll(moved);
        entries.getLast().operations().addAll(0, inner.operations());
        MlirBlock test = test(entries.getFirst());
        List<MlirBlock> blocks = loop.body();
        for (MlirBlock block : blocks.subList(blocks.indexOf(test), blocks.size())) {
            Operation jump = block.operations().getLast();
            if (jump.successors().contains(test)) {
                jump.with("loop_annotation", annotation());
            }
            if (jump.successors().contains(test(entries.get(entries.size() - 2)))
                    && blocks.indexOf(block) >= blocks.indexOf(entries.getLast())) {
                FirCode end = code.nested();
                privates.release(end);
                block.operations().addAll(block.operations().size() - 1, end.operations());
            }
        }
        code.inline(blocks);
    }
}
