package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_Throwable;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.accrun.language.bytecode.HotMethods.Exit;
import org.accrun.language.bytecode.Operand.Variable;
import org.accrun.language.bytecode.Routine.Block;
import org.accrun.language.bytecode.Routine.Step;

/**
 * Writes the control flow of a unit's method. Every method starts with the parameters {@link #STACK} and {@link #STACK_POINTER}.
 * A function's own follow. A loop has {@link Values}, which bring its inputs and take its outputs, and it returns the index of
 * the exit that it took.
 */
final class UnitWriter {
    static final int STACK = 0;

    /** Passed by value, so that nothing need restore it after an exception. The interpreter is told of it before it runs. */
    static final int STACK_POINTER = 1;

    static final int FIRST_PARAMETER = 3;

    private final CodeBuilder code;
    private final Unit unit;
    private final ClassDesc thrown;
    private final Expressions expressions;
    private final Operands values;
    private final Memory memory;
    private final Effects effects;
    private final Map<Integer, Label> labels = new HashMap<>();
    private final List<Exit> exits = new ArrayList<>();
    private final Label leave;

    UnitWriter(CodeBuilder code, ClassDesc owner, Unit unit, Callees callees) {
        this.code = code;
        this.unit = unit;
        thrown = ClassDesc.of(callees.interpreter.exception().getName());
        expressions = new Expressions(code, unit, callees);
        values = expressions.values;
        memory = new Memory(code, owner);
        effects = new Effects(code, memory, unit, callees, expressions);
        leave = code.newLabel();
    }

    List<Exit> write() {
        code.aconst_null().astore(effects.exception);
        if (unit.isLoop()) {
            readInputs();
        } else {
            bindParameters();
        }
        for (Block block : unit.blocks) {
            code.labelBinding(label(block.index()));
            if (unit.graph.isHeader(block.index()) && !unit.walksMemory(block)) {
                code.invokestatic(Support.CLASS, "poll", MTD_void);
            }
            for (Step step : block.steps().subList(0, block.steps().size() - 1)) {
                if (unit.folded(step.result()) == null && !(step.operation() instanceof Operation.Phi)) {
                    effects.write(step);
                }
            }
            end(block, block.steps().getLast());
        }
        code.labelBinding(leave);
        if (!exits.isEmpty()) {
            writeOutputs();
        }
        return exits;
    }

    private void bindParameters() {
        int slot = FIRST_PARAMETER;
        for (Routine.Parameter parameter : unit.routine.parameters()) {
            Variable variable = parameter.variable();
            if (parameter.copy() instanceof Operation.Allocate copy) {
                memory.begin();
                code.lload(slot).lload(STACK_POINTER).loadConstant(copy.bytes());
                effects.allocate(copy);
                code.dup2().lstore(slot).loadConstant(copy.bytes());
                memory.copy();
            }
            if (variable.type() instanceof Scalar) {
                values.bind(variable, slot);
            } else {
                code.lload(slot);
                effects.receive(variable);
                values.store(variable);
            }
            slot += variable.type().passed().kind().slotSize();
        }
    }

    private void readInputs() {
        for (Variable output : unit.outputs) {
            values.push(new Operand.Literal(output.type(), List.of()));
            values.store(output);
        }
        for (int i = 0; i < unit.inputs.size(); i++) {
            Variable input = unit.inputs.get(i);
            input.type()
                    .passed()
                    .fromBits(Values.element(code.aload(FIRST_PARAMETER), i).laload());
            effects.receive(input);
            values.store(input);
        }
    }

    /** The exit's index is on the stack. */
    private void writeOutputs() {
        code.aload(FIRST_PARAMETER).lload(STACK_POINTER).putfield(Values.CLASS, "stackPointer", CD_long);
        for (int i = 0; i < unit.outputs.size(); i++) {
            Variable output = unit.outputs.get(i);
            Values.element(code.aload(FIRST_PARAMETER), i);
            effects.pass(output);
            if (!(output.type() instanceof Scalar)) {
                code.dup2().lstore(STACK_POINTER);
            }
            output.type().passed().toBits(code);
            code.lastore();
        }
        code.aload(FIRST_PARAMETER)
                .aload(effects.exception)
                .putfield(Values.CLASS, "exception", CD_Throwable)
                .i2l()
                .lreturn();
    }

    private void end(Block block, Step step) {
        switch (step.operation()) {
            case Operation.Switch choice -> choose(block, choice, step.operand(0));
            case Operation.Call _ -> {
                Label start = code.newBoundLabel();
                code.nop(); // a guarded range may not be empty
                effects.write(step);
                Label stop = code.newBoundLabel();
                follow(block, block.successors().get(0));
                code.exceptionCatch(start, stop, code.newBoundLabel(), thrown);
                code.astore(effects.exception);
                follow(block, block.successors().get(1));
            }
            case Operation.Plain plain -> end(block, plain, step.operands());
            default -> effects.write(step);
        }
    }

    private void end(Block block, Operation.Plain operation, List<Operand> operands) {
        switch (operation) {
            case JUMP -> follow(block, block.successors().getFirst());
            case BRANCH -> {
                Label taken = code.newLabel();
                expressions.jumpIf(operands.getFirst(), taken);
                follow(block, block.successors().get(1));
                code.labelBinding(taken);
                follow(block, block.successors().get(0));
            }
            case RETURN -> {
                operands.forEach(effects::pass);
                code.return_(
                        operands.isEmpty()
                                ? TypeKind.VOID
                                : operands.getFirst().type().passed().kind());
            }
            case RESUME -> code.aload(effects.exception).athrow();
            default ->
                code.invokestatic(Support.CLASS, "unreachable", MethodTypeDesc.of(CD_Throwable))
                        .athrow();
        }
    }

    private void choose(Block block, Operation.Switch choice, Operand condition) {
        Map<Integer, Label> edges = new LinkedHashMap<>();
        List<Label> targets = new ArrayList<>();
        for (int next : block.successors()) {
            targets.add(edges.computeIfAbsent(next, _ -> code.newLabel()));
        }
        int bits = condition.type() instanceof ValueType.Wide wide ? wide.bits() : Scalar.of(condition.type()).bits;
        List<SwitchCase> cases = new ArrayList<>();
        for (int i = 0; i < choice.cases().size(); i++) {
            long value = choice.cases().get(i) << -bits >> -bits;
            if (bits > Integer.SIZE) {
                values.pushExtended(condition, true, TypeKind.LONG);
                code.loadConstant(value).lcmp().ifeq(targets.get(i));
            } else {
                cases.add(SwitchCase.of((int) value, targets.get(i)));
            }
        }
        if (cases.isEmpty()) {
            code.goto_(targets.getLast());
        } else {
            cases.sort(Comparator.comparingInt(SwitchCase::caseValue));
            values.pushExtended(condition, true, TypeKind.INT);
            Scalar.convert(code, condition.type().parts().getFirst().kind(), TypeKind.INT);
            code.lookupswitch(targets.getLast(), cases);
        }
        edges.forEach((next, edge) -> {
            code.labelBinding(edge);
            follow(block, next);
        });
    }

    /** All phis read before any is written. Those of a block outside a loop are left to the interpreter. */
    private void follow(Block from, int to) {
        if (!unit.contains(to)) {
            code.loadConstant(exits.size()).goto_(leave);
            exits.add(new Exit(from.index(), to));
            return;
        }
        List<Variable> phis = new ArrayList<>();
        for (Step step : unit.routine.blocks().get(to).steps()) {
            if (step.operation() instanceof Operation.Phi phi) {
                values.push(step.operand(phi.predecessors().indexOf(from.index())));
                phis.add(Objects.requireNonNull(step.result()));
            }
        }
        phis.reversed().forEach(values::store);
        code.goto_(label(to));
    }

    private Label label(int block) {
        return labels.computeIfAbsent(block, _ -> code.newLabel());
    }
}
