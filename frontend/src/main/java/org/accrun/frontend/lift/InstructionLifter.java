package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.lift.Memory.Location;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.FlowGraph;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.Value;

/** Lifts the instructions of one function that neither branch nor return. */
final class InstructionLifter {
    private final Scope scope;
    private final LiftedCode code;
    private final Operands operands;
    private final Places places;
    private final Memory memory;
    private final Printing printing;
    private final ListOutput listOutput;
    private final Map<Value, List<Instruction>> users = new HashMap<>();
    private final HeapTemporaries temporaries;

    InstructionLifter(
            Scope scope, LiftedCode code, Operands operands, Places places, List<BasicBlock> blocks, FlowGraph graph) {
        this.temporaries = new HeapTemporaries(users, graph, scope.module());
        this.scope = scope;
        this.code = code;
        this.operands = operands;
        this.places = places;
        this.memory = new Memory(code);
        this.printing = new Printing(scope.module(), code, operands);
        this.listOutput = new ListOutput(scope.module(), code, operands, blocks);
        blocks.stream()
                .flatMap(block -> block.instructions().stream())
                .filter(instruction -> !instruction.isDebugRecord())
                .forEach(instruction -> instruction
                        .operands()
                        .forEach(operand -> users.computeIfAbsent(operand, _ -> new ArrayList<>())
                                .add(instruction)));
    }

    void lift(Instruction instruction) {
        places.follow(instruction);
        switch (instruction.opcode()) {
            case "phi" -> {}
            case "alloca" -> allocate(instruction);
            case "load" -> load(instruction);
            case "store" -> store(instruction);
            case "atomicrmw" ->
                operands.define(
                        instruction,
                        List.of(atomic(instruction.modifiers().getLast(), instruction, 0, instruction.operand(1))));
            case "cmpxchg" ->
                operands.define(
                        instruction,
                        new Atomics(code, memory)
                                .compareExchange(
                                        location(instruction, 0),
                                        operands.scalar(instruction.operand(1)),
                                        operands.scalar(instruction.operand(2))));
            case "call" -> call(instruction);
            case "asm", "callbr" -> throw new Unliftable("inline assembly");
            case "indirectbr" -> throw new Unliftable("a computed goto");
            case "switch", "invoke", "landingpad", "resume", "addrspacecast" -> throw unknown(instruction.opcode());
            case Instruction.UNREADABLE -> throw unknown(instruction.modifiers().getFirst());
            default -> operands.define(instruction, new Operators(operands).evaluate(instruction));
        }
    }

    private static Unliftable unknown(String opcode) {
        return new Unliftable("this form of the operation '" + opcode + "'");
    }

    private void allocate(Instruction alloca) {
        Expr bytes = Build.i64(alloca.subject().bytes());
        if (!alloca.operands().isEmpty()) {
            Expr count = Build.resize(operands.scalar(alloca.operand(0)), Type.I64, false);
            bytes = new Expr.Binary(BinaryOp.MUL, count, bytes, true);
        }
        code.add(new Stmt.Allocate(operands.result(alloca), bytes));
    }

    private void load(Instruction load) {
        if (load.modifiers().contains("atomic")) {
            operands.define(load, List.of(atomic("read", load, 0, new Value.Zero(load.type()))));
        } else if (!printing.absorbs(load)) {
            operands.define(load, memory.load(location(load, 0), load.type()));
        }
    }

    private void store(Instruction store) {
        Value value = store.operand(0);
        if (store.modifiers().contains("atomic")) {
            atomic("xchg", store, 1, value);
        } else if (!(value instanceof Value.Undefined)) {
            memory.store(location(store, 1), value.type(), operands.parts(value));
        }
    }

    private Expr atomic(String operation, Instruction instruction, int address, Value operand) {
        return new Atomics(code, memory).update(operation, location(instruction, address), operands.scalar(operand));
    }

    private void call(Instruction call) {
        String stem = Intrinsics.stem(call.callee());
        if (stem.startsWith("memset")) {
            new BulkMemory(code, memory).fill(location(call, 1), operands.scalar(call.operand(2)), length(call));
        } else if (stem.startsWith("memcpy") || stem.equals("memmove")) {
            new BulkMemory(code, memory)
                    .copy(location(call, 1), location(call, 2), length(call), stem.equals("memmove"));
        } else if (Printing.prints(call.callee()) && !scope.module().defines("@" + call.callee())) {
            if (users.containsKey(call.value())) {
                throw new Unliftable("the result of '" + call.callee() + "'");
            }
            printing.lift(call);
        } else if (temporaries.allocates(call)) {
            allocateScratch(call);
        } else if (!temporaries.frees(call) && !listOutput.absorbs(call)) {
            new Calls(scope, code, operands, memory).lift(call);
        }
    }

    private void allocateScratch(Instruction call) {
        Expr bytes = Build.resize(operands.scalar(call.operand(1)), Type.I64, false);
        boolean clears = call.callee().equals("calloc");
        bytes = clears ? Exprs.mul(bytes, Build.resize(operands.scalar(call.operand(2)), Type.I64, false)) : bytes;
        code.add(new Stmt.Allocate(operands.result(call), bytes));
        if (clears) {
            new BulkMemory(code, memory)
                    .fill(
                            new Location(operands.scalar(call.value()), 16, places.of(call.value())),
                            Exprs.constant(Type.I8, 0),
                            bytes);
        }
    }

    private Expr length(Instruction call) {
        return Build.resize(operands.scalar(call.operand(3)), Type.I64, false);
    }

    private Location location(Instruction instruction, int operand) {
        Value pointer = instruction.operand(operand);
        long alignment = instruction.is("call")
                ? instruction.parameters().get(operand - 1).alignment()
                : instruction.alignment();
        return new Location(operands.scalar(pointer), alignment, places.of(pointer));
    }
}
