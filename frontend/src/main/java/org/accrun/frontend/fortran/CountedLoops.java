package org.accrun.frontend.fortran;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirBlock;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/**
 * Writes the loops of device code that step by one as C's {@code for (i = first; i <= last; i++)}. flang would count the iterations
 * down beside the index, and subscripts would then be the narrowed sums of two counters.
 */
final class CountedLoops {
    private CountedLoops() {}

    static void rewriteInside(FortranUnit unit, Operation outer) {
        outer.rewriteInside(operation -> operation.is("fir.do_loop")
                        && operation.operand(2).constant().orElse(0) == 1
                        && !operation.has("finalValue")
                ? rewrite(new FirCode(unit, operation.location()), operation)
                : List.of(operation));
    }

    private static List<Operation> rewrite(FirCode code, Operation loop) {
        MlirBlock body = loop.body().getFirst();
        List<SsaValue> arguments = List.copyOf(body.arguments());
        List<SsaValue> starts = loop.segments().getLast();
        // A `do` statement's own variable is carried beside the index, and stored first of all.
        Operation first = body.operations().getFirst();
        boolean carried = starts.size() == 1
                && first.is("fir.store")
                && first.operand(0).equals(arguments.getLast())
                && starts.getFirst().type().isInteger()
                && !loop.has("unordered");
        List<Operation> users = loop.inside().stream()
                .filter(user -> user.operands().contains(arguments.getFirst()))
                .toList();
        boolean narrow = !users.isEmpty()
                && users.stream()
                        .allMatch(user ->
                                user.is("fir.convert") && user.result().type().equals(FirType.I32))
                && !loop.has("unordered");
        FirType type = carried ? starts.getFirst().type() : narrow ? FirType.I32 : FirType.INDEX;
        if (type.bytes() < Integer.BYTES || !loop.segments().get(3).isEmpty()) {
            return List.of(loop);
        }

        MlirBlock test = new MlirBlock();
        SsaValue counter = test.addArgument(type);
        List<SsaValue> values = carried
                ? List.of(counter)
                : starts.stream().map(start -> test.addArgument(start.type())).toList();
        FirCode entry = code.nested();
        SsaValue last = entry.convert(loop.operand(1), type);
        jump(entry, test, entry.convert(loop.operand(0), type), carried ? List.of() : starts);

        FirCode exit = code.nested();
        exit.add("scf.yield").taking(values);
        MlirBlock after = exit.block();
        FirCode check = code.nested();
        arguments.getFirst().replaceBy(check.convert(counter, FirType.INDEX));
        SsaValue goesOn = check.add("arith.cmpi", counter, last)
                .with("predicate", "3 : i64")
                .giving(FirType.I1);
        check.add("cf.cond_br")
                .takingSegments(List.of(List.of(goesOn), List.of(), List.of()))
                .successors()
                .addAll(List.of(body, after));
        test.operations().addAll(check.operations());

        IntStream.range(0, values.size()).forEach(i -> arguments.get(i + 1).replaceBy(values.get(i)));
        body.arguments().clear();
        List<SsaValue> passedOn = body.operations().removeLast().operands();
        FirCode step = code.nested();
        SsaValue next = step.add("arith.addi", counter, step.number(1, type))
                .with("overflowFlags", "#arith.overflow<nsw>")
                .giving(type);
        Operation again = jump(step, test, next, carried ? List.of() : passedOn);
        if (loop.has("loopAnnotation")) {
            again.with("loop_annotation", loop.get("loopAnnotation"));
        }
        body.operations().addAll(step.operations());

        Operation region = code.add("scf.execute_region").holding(List.of(entry.block(), test, body, after));
        loop.results().forEach(result -> result.replaceBy(region.giving(result.type())));
        return code.operations();
    }

    private static Operation jump(FirCode code, MlirBlock target, SsaValue counter, List<SsaValue> others) {
        Operation jump = code.add("cf.br")
                .taking(Stream.concat(Stream.of(counter), others.stream()).toList());
        jump.successors().add(target);
        return jump;
    }
}
