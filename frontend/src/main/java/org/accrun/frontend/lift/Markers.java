package org.accrun.frontend.lift;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Region;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Value;

/** The calls by which the rewriter ties directives to values in the IR. They do nothing, and host code loses them. */
public final class Markers {
    /** (construct, file, line, column), first in a compute construct. */
    static final String REGION = "__accrun_region";
    /** (id, clauses), before the loop whose metadata has that id. A clause {@code type=mode} holds on one type of device. */
    static final String LOOP = "__accrun_loop";
    /** (id, gang dimension, collapse, number of tile sizes, sizes...), before {@link #LOOP}. */
    static final String SHAPE = "__accrun_loop_shape";
    /** (id, name, operator, type, address, bytes, witness), before {@link #LOOP}; the id 0 stands for the construct. The type 0
     * is a struct, and the witness is a global whose debug information describes a pointer to it. */
    static final String REDUCTION = "__accrun_reduction";

    /** (text), in a region from Fortran: for each parameter a line with its kind, bytes, name, type and role, between tabs. */
    static final String CAPTURES = "__accrun_captures";

    private static final Set<String> ALL = Set.of(REGION, LOOP, SHAPE, REDUCTION, CAPTURES);

    private Markers() {}

    public static boolean isMarker(String function) {
        return ALL.contains(function);
    }

    static Region.Construct construct(Instruction region) {
        return List.of(Region.Construct.values()).get(number(region, 0));
    }

    static Position position(LlvmModule module, Instruction region) {
        return new Position(text(module, region, 1), number(region, 2), number(region, 3));
    }

    static int number(Instruction marker, int argument) {
        return marker.arguments().get(argument) instanceof Value.Int constant ? (int) constant.value() : 0;
    }

    static String text(LlvmModule module, Instruction marker, int argument) {
        return new String(module.string(marker.arguments().get(argument)).orElseThrow(), StandardCharsets.UTF_8);
    }
}
