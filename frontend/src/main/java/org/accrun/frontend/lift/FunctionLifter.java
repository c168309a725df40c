package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.FlowGraph;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.Parameter;
import org.accrun.frontend.llvm.Value;

/** Lifts one function: first each block on its own, then the control flow between them. */
final class FunctionLifter implements Structurer.Pieces {
    /** Leaves room below the stored format's limit for the depth of expressions. */
    private static final int DEEPEST = IrParser.MAX_NESTING - 100;

    private final LlvmFunction.Signature signature;
    private final Position position;
    private final FlowGraph graph;
    private final LiftedCode code;
    private final Operands operands;
    private final Places places;
    private final InstructionLifter instructions;
    private final Allocations allocations;
    private final LoopSources loops;
    private final List<List<Stmt>> statements = new ArrayList<>();
    private final Map<Integer, Expr> conditions = new HashMap<>();
    private final Phis phis;
    private final List<Var> resultAddress = new ArrayList<>();

    FunctionLifter(Scope scope, LlvmFunction.Signature signature, List<BasicBlock> blocks, Position position) {
        Declarations declarations = new Declarations(blocks);
        this.signature = signature;
        this.position = position;
        graph = new FlowGraph(blocks.stream().map(FunctionLifter::untilStop).toList());
        code = new LiftedCode(position);
        operands = new Operands(code, scope, declarations);
        places = new Places(scope.module(), declarations);
        instructions = new InstructionLifter(scope, code, operands, places, blocks, graph);
        allocations = new Allocations(graph);
        loops = new LoopSources(scope.module(), graph);
        phis = new Phis(graph, code, operands);
        if (Calls.returnsInMemory(signature.result())) {
            resultAddress.add(code.variable("", Type.PTR));
        }
    }

    private static BasicBlock untilStop(BasicBlock block) {
        List<Instruction> all = block.instructions();
        for (int i = 0; i < all.size(); i++) {
            if (Stops.stops(all.get(i))) {
                return new BasicBlock(block.label(), all.subList(0, i + 1));
            }
        }
        return block;
    }

    List<Var> parameters() {
        List<Var> parameters = new ArrayList<>(resultAddress);
        signature
                .parameters()
                .forEach(parameter -> parameters.addAll(operands.variables((Value.Local) parameter.value())));
        return parameters;
    }

    List<Stmt> body() {
        List<Stmt> body = code.collect(() -> signature.parameters().forEach(this::copyIfPassedByValue));
        for (int node = 0; node < graph.size(); node++) {
            int block = node;
            statements.add(code.collect(() -> liftBlock(block)));
        }
        body.addAll(new Structurer(graph, this, code).body());
        if (isDeeperThan(body, DEEPEST)) {
            throw Failure.program(
                    position,
                    "the control flow here is nested more than " + DEEPEST + " deep; split it into functions");
        }
        return NeedlessJumps.remove(body);
    }

    private static boolean isDeeperThan(List<Stmt> body, int limit) {
        for (Stmt statement : body) {
            for (List<Stmt> inner : Trees.bodies(statement)) {
                if (limit == 0 || isDeeperThan(inner, limit - 1)) {
                    return true;
                }
            }
        }
        return false;
    }

    private void copyIfPassedByValue(Parameter parameter) {
        if (parameter.copiedBytes() > 0) {
            Var pointer = operands.variables((Value.Local) parameter.value()).getFirst();
            Place place = places.of(parameter.value());
            Var copy = code.allocate(parameter.copiedBytes());
            new BulkMemory(code, new Memory(code))
                    .copy(
                            new Memory.Location(copy, 16, place),
                            new Memory.Location(pointer, parameter.alignment(), place),
                            Build.i64(parameter.copiedBytes()),
                            false);
            code.add(new Stmt.Assign(pointer, copy));
        }
    }

    private void liftBlock(int node) {
        List<Instruction> all = graph.block(node).instructions();
        for (int i = 0; i < all.size(); i++) {
            Instruction instruction = all.get(i);
            code.moveTo(Positions.of(instruction.location()));
            allocations.before(node, instruction, i == all.size() - 1).forEach(instructions::lift);
            try {
                lift(node, instruction);
            } catch (Unliftable e) {
                code.add(e.trap(code.position()));
            }
        }
    }

    private void lift(int node, Instruction instruction) {
        if (instruction.opcode().startsWith("#") || Allocations.isFixed(instruction, node) || isFence(instruction)) {
            return;
        }
        if (instruction.is("br")) {
            instruction.operands().forEach(condition -> conditions.put(node, operands.scalar(condition)));
        } else if (instruction.is("ret")) {
            leave(operands.parts(instruction.operands()));
        } else if (instruction.is("unreachable")) {
            code.add(new Stmt.Trap("the program reaches a point that it promised not to reach", code.position()));
        } else if (Markers.isMarker(instruction.callee())) {
            loops.lift(node, instruction, code, operands);
        } else {
            instructions.lift(instruction);
        }
    }

    /** OpenACC orders no memory accesses between iterations, so a fence has nothing to do. */
    private static boolean isFence(Instruction instruction) {
        return instruction.is("fence");
    }

    private void leave(List<Expr> result) {
        if (!resultAddress.isEmpty()) {
            new Memory(code).store(Memory.internal(resultAddress.getFirst()), signature.result(), result);
        }
        code.add(new Stmt.Return(result.size() == 1 ? result.getFirst() : null));
    }

    @Override
    public List<Stmt> statements(int node) {
        return statements.get(node);
    }

    @Override
    public Expr condition(int node) {
        return Objects.requireNonNull(conditions.get(node));
    }

    @Override
    public List<Stmt> edge(int from, int to) {
        return phis.assignments(from, to);
    }

    @Override
    public LoopSource source(int header) {
        return loops.source(header);
    }
}
