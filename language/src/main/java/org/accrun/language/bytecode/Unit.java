package org.accrun.language.bytecode;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.language.bytecode.Operand.Variable;
import org.accrun.language.bytecode.Operation.Arithmetic;
import org.accrun.language.bytecode.Routine.Block;
import org.accrun.language.bytecode.Routine.Step;
import org.jspecify.annotations.Nullable;

/** The blocks that become one method, which are a whole function or a loop, and the uses of their values. */
final class Unit {
    /** More would not fit into a method that HotSpot compiles. */
    private static final int MOST_STEPS = 6000;

    private static final int DEEPEST_EXPRESSION = 20;

    private record Use(Step step, int block) {}

    final Routine routine;
    final FlowGraph graph;
    final List<Block> blocks = new ArrayList<>();

    /** What a loop needs of the interpreter's frame: the values from before it, and its header's phis. */
    final List<Variable> inputs = new ArrayList<>();

    /** A loop's values that are used after it. */
    final List<Variable> outputs = new ArrayList<>();

    private final BitSet members = new BitSet();
    private final Map<Integer, List<Use>> uses = new HashMap<>();
    private final @Nullable Step[] folded;
    private final int[] depths;

    /** It is the loop with that header, or the whole routine for the header 0. */
    Unit(Routine routine, int header) {
        this.routine = routine;
        graph = FlowGraph.of(routine);
        folded = new Step[routine.variables()];
        depths = new int[routine.variables()];
        int size = 0;
        for (int index : header == 0 ? graph.blocks() : graph.loop(header)) {
            members.set(index);
            blocks.add(routine.blocks().get(index));
            size += blocks.getLast().steps().size();
        }
        if (size == 0) {
            throw new Declined("a jump into it");
        } else if (size > MOST_STEPS) {
            throw new Declined(size + " instructions");
        }
        BitSet known = new BitSet();
        for (Block block : routine.blocks()) {
            for (Step step : block.steps()) {
                if (step.result() != null && contains(block.index())) {
                    known.set(step.result().number());
                }
                for (Operand operand : step.operands()) {
                    if (operand instanceof Variable variable) {
                        uses.computeIfAbsent(variable.number(), _ -> new ArrayList<>())
                                .add(new Use(step, block.index()));
                    }
                }
            }
        }
        for (Block block : blocks) {
            for (Step step : block.steps()) {
                considerFolding(step, block);
                if (isLoop()) {
                    findCrossings(step, block, known);
                }
            }
        }
    }

    boolean isLoop() {
        return blocks.getFirst().index() != 0;
    }

    /** Whether it takes room on the stack. */
    boolean allocates() {
        for (Block block : blocks) {
            for (Step step : block.steps()) {
                if (step.operation() instanceof Operation.Allocate) {
                    return true;
                }
            }
        }
        return false;
    }

    boolean contains(int block) {
        return members.get(block);
    }

    /** The step that gives the value, if it is computed where it is used and so has no variable. */
    @Nullable
    Step folded(@Nullable Operand value) {
        return value instanceof Variable variable ? folded[variable.number()] : null;
    }

    /** Whether a loop with this header steps an address, so that it must end where memory does. */
    boolean walksMemory(Block header) {
        for (Step counter : header.steps()) {
            if (counter.operation() instanceof Operation.Phi) {
                boolean steps = false;
                boolean addresses = false;
                for (Use use : uses(counter)) {
                    Step user = use.step();
                    boolean address = user.operation() instanceof Operation.Address;
                    boolean adds = address
                            ? user.operands().size() == 1
                            : user.operation() == Arithmetic.ADD && user.operand(1) instanceof Operand.Literal;
                    steps |= adds && counter.operands().contains(user.result());
                    addresses |= address;
                }
                if (steps && addresses) {
                    return true;
                }
            }
        }
        return false;
    }

    private List<Use> uses(Step step) {
        return step.result() == null
                ? List.of()
                : uses.getOrDefault(step.result().number(), List.of());
    }

    private void findCrossings(Step step, Block block, BitSet known) {
        for (int i = 0; i < step.operands().size(); i++) {
            boolean onEntry = step.operation() instanceof Operation.Phi phi
                    && !contains(phi.predecessors().get(i));
            if (step.operand(i) instanceof Variable variable && !onEntry && !known.get(variable.number())) {
                known.set(variable.number());
                inputs.add(variable);
            }
        }
        if (step.result() instanceof Variable result) {
            if (step.operation() instanceof Operation.Phi
                    && block.index() == blocks.getFirst().index()
                    && !uses(step).isEmpty()) {
                inputs.add(result);
            }
            for (Use use : uses(step)) {
                if (!contains(use.block())) {
                    outputs.add(result);
                    break;
                }
            }
        }
    }

    /** Folding keeps methods small enough to be inlined, and puts each comparison beside its branch. */
    private void considerFolding(Step step, Block block) {
        Operation operation = step.operation();
        boolean pure = operation instanceof Arithmetic arithmetic
                ? !arithmetic.divides()
                : operation instanceof Operation.Conversion
                        || operation instanceof Operation.Comparison
                        || operation instanceof Operation.Address;
        if (!pure
                || !(step.result() instanceof Variable result)
                || !isScalar(step)
                || uses(step).size() != 1) {
            return;
        }
        Use use = uses(step).getFirst();
        Operation user = use.step().operation();
        // HotSpot makes a conditional move only of a choice between variables.
        boolean readsOnce = user == Operation.Plain.SELECT
                ? use.step().operand(0) instanceof Variable condition && condition.number() == result.number()
                : !(user instanceof Operation.Phi
                        || user instanceof Operation.Call
                        || user instanceof Operation.Switch
                        || user instanceof Operation.Atomic);
        int depth = 1;
        for (Operand operand : step.operands()) {
            depth = Math.max(depth, operand instanceof Variable variable ? 1 + depths[variable.number()] : 1);
        }
        if (readsOnce && depth <= DEEPEST_EXPRESSION && use.block() == block.index() && isScalar(use.step())) {
            folded[result.number()] = step;
            depths[result.number()] = depth;
        }
    }

    static boolean isScalar(Step step) {
        for (Operand operand : step.operands()) {
            if (!(operand.type() instanceof Scalar)) {
                return false;
            }
        }
        return step.result() == null || step.type() instanceof Scalar;
    }
}
