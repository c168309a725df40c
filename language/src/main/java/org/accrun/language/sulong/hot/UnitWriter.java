package org.accrun.language.sulong.hot;

import static java.lang.constant.ConstantDescs.CD_Throwable;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.MTD_void;

import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.blocks.InstructionBlock;
import com.oracle.truffle.llvm.parser.model.enums.AtomicOrdering;
import com.oracle.truffle.llvm.parser.model.functions.FunctionDeclaration;
import com.oracle.truffle.llvm.parser.model.functions.FunctionParameter;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.AllocateInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.BranchInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Call;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.CompareExchangeInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ConditionalBranchInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.FenceInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Instruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Invoke;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.LandingpadInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.LoadInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.PhiInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ReadModifyWriteInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ResumeInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ReturnInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.StoreInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.SwitchInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.TerminatingInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.UnreachableInstruction;
import com.oracle.truffle.llvm.parser.nodes.LLVMSymbolReadResolver;
import com.oracle.truffle.llvm.runtime.except.LLVMUserException;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import com.oracle.truffle.llvm.runtime.types.Type;
import com.oracle.truffle.llvm.runtime.types.symbols.SSAValue;
import com.oracle.truffle.llvm.runtime.types.symbols.Symbol;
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
import org.jspecify.annotations.Nullable;

/**
 * Writes the body of a unit's method. Every method starts with the parameters {@link #STACK} and {@link #STACK_POINTER}.
 * A function's own follow. A loop has an array, which brings its inputs and takes its outputs and then its last exception,
 * and it returns the index of the exit that it took.
 */
final class UnitWriter {
    static final int STACK = 0;

    /** Passed by value, so that nothing need restore it after an exception. Sulong is told of it before it runs. */
    static final int STACK_POINTER = 1;

    static final int FIRST_PARAMETER = 3;

    private static final ClassDesc EXCEPTION = ClassDesc.of(LLVMUserException.class.getName());

    /** An edge that leaves a loop, as the indices of its blocks. */
    record Exit(int from, int to) {}

    private final CodeBuilder code;
    private final Unit unit;
    private final Callees callees;
    private final Expressions values;
    private final Memory memory;
    private final Intrinsics intrinsics;
    private final Map<InstructionBlock, Label> labels = new HashMap<>();
    private final List<Exit> exits = new ArrayList<>();
    private final Label leave;
    private final int exception;
    private final int scratch;

    UnitWriter(CodeBuilder code, ClassDesc owner, Unit unit, Callees callees) {
        this.code = code;
        this.unit = unit;
        this.callees = callees;
        values = new Expressions(code, unit, callees);
        memory = new Memory(code, owner);
        intrinsics = new Intrinsics(code, values, memory);
        leave = code.newLabel();
        exception = code.allocateLocal(TypeKind.REFERENCE);
        scratch = code.allocateLocal(TypeKind.LONG);
    }

    List<Exit> write() {
        code.aconst_null().astore(exception);
        if (unit.isLoop()) {
            readInputs();
        } else {
            bindParameters();
        }
        for (InstructionBlock block : unit.blocks) {
            code.labelBinding(label(block));
            if (unit.graph.isHeader(block) && !unit.walksMemory(block)) {
                code.invokestatic(Support.CLASS, "poll", MTD_void);
            }
            for (Instruction instruction : Unit.instructions(block)) {
                if (instruction instanceof TerminatingInstruction) {
                    end(block, instruction);
                } else if (!unit.isFolded(instruction) && !(instruction instanceof PhiInstruction)) {
                    write(block, instruction);
                }
            }
        }
        code.labelBinding(leave);
        if (!exits.isEmpty()) {
            writeOutputs();
        }
        return exits;
    }

    private void bindParameters() {
        int slot = FIRST_PARAMETER;
        for (FunctionParameter parameter : unit.function.parameters()) {
            values.bind(parameter, slot);
            Type struct = SulongFunction.copied(parameter.getParameterAttribute());
            if (struct != null) {
                long size = unit.function.size(struct);
                code.lload(STACK_POINTER).loadConstant(size);
                allocate(struct.getAlignment(unit.function.layout()));
                memory.begin();
                code.lload(slot).lload(STACK_POINTER).loadConstant(size);
                memory.copy();
                code.lload(STACK_POINTER).lstore(slot);
            }
            slot += Scalar.of(parameter.getType()).kind().slotSize();
        }
    }

    private void readInputs() {
        for (SSAValue output : unit.outputs) {
            values.pushZero(Scalar.of(output.getType()));
            values.store(output);
        }
        for (int i = 0; i < unit.inputs.size(); i++) {
            SSAValue input = unit.inputs.get(i);
            code.aload(FIRST_PARAMETER).loadConstant(i).aaload();
            Scalar.passed(input.getType()).unbox(code);
            receive(input);
        }
    }

    /** The exit's index is on the stack. */
    private void writeOutputs() {
        for (int i = 0; i < unit.outputs.size(); i++) {
            SSAValue output = unit.outputs.get(i);
            code.aload(FIRST_PARAMETER).loadConstant(i);
            values.push((SymbolImpl) output);
            Scalar.of(output.getType()).box(code);
            code.aastore();
        }
        code.aload(FIRST_PARAMETER).loadConstant(unit.outputs.size());
        code.aload(exception).aastore();
        Scalar.I32.box(code);
        code.areturn();
    }

    private void write(InstructionBlock block, Instruction instruction) {
        switch (instruction) {
            case LoadInstruction load -> {
                memory.begin();
                values.push(load.getSource());
                memory.load(Scalar.of(load.getType()));
                values.store(load);
                if (load.isVolatile() || load.getAtomicOrdering() != AtomicOrdering.NOT_ATOMIC) {
                    memory.fence(false);
                }
            }
            case StoreInstruction store -> {
                boolean ordered = store.isVolatile() || store.getAtomicOrdering() != AtomicOrdering.NOT_ATOMIC;
                if (ordered) {
                    memory.fence(false);
                }
                memory.begin();
                values.push(store.getDestination());
                values.push(store.getSource());
                memory.store(Scalar.of(store.getSource().getType()));
                if (ordered) {
                    memory.fence(store.getAtomicOrdering() == AtomicOrdering.SEQUENTIALLY_CONSISTENT);
                }
            }
            case AllocateInstruction allocation -> {
                requireOwnFrame();
                code.lload(STACK_POINTER);
                values.pushExtended(allocation.getCount(), false, TypeKind.LONG);
                code.loadConstant(unit.function.size(allocation.getPointeeType()));
                code.lmul();
                allocate(1L << Math.max(allocation.getAlign() - 1, 0));
                code.lload(STACK_POINTER);
                values.store(allocation);
            }
            case Call call -> call(block, call);
            case FenceInstruction _ -> memory.fence(true);
            case ReadModifyWriteInstruction _, CompareExchangeInstruction _, LandingpadInstruction _ -> {
                Callees.Method method = callees.operation(unit.function, instruction);
                pushArguments(Unit.operands(instruction));
                if (instruction instanceof LandingpadInstruction) {
                    code.aload(exception);
                }
                method.invoke(code);
                receive(instruction);
            }
            default -> {
                values.compute(instruction);
                values.store(instruction);
            }
        }
    }

    /** Follows the stack pointer and a size. */
    private void allocate(long alignment) {
        code.loadConstant(Math.max(alignment, 2 * Long.BYTES));
        code.invokestatic(Support.CLASS, "allocate", MethodTypeDesc.of(CD_long, CD_long, CD_long, CD_long));
        code.lstore(STACK_POINTER);
    }

    /** A loop leaves the stack pointer of the interpreter's frame as it found it. */
    private void requireOwnFrame() {
        if (unit.isLoop()) {
            throw new Declined("a loop that moves the stack pointer");
        }
    }

    private void call(InstructionBlock block, Call call) {
        String name = call.getCallTarget() instanceof FunctionDeclaration declared ? declared.getName() : "";
        if (name.startsWith("llvm.stacksave")) {
            code.lload(STACK_POINTER);
        } else if (name.startsWith("llvm.stackrestore")) {
            requireOwnFrame();
            values.push(call.getArgument(0));
            code.lstore(STACK_POINTER);
        } else if (name.matches("llvm\\.(va_|returnaddress|frameaddress|experimental.constrained).*")) {
            throw new Declined(name);
        } else if (!intrinsics.write(call)) {
            boolean returns = !(block.getTerminatingInstruction() instanceof UnreachableInstruction)
                    && !(call instanceof Invoke invoke
                            && invoke.normalSuccessor().getInstruction(0) instanceof UnreachableInstruction);
            Callees.Method method = callees.call(unit.function, call, returns);
            pushArguments(Callees.arguments(call));
            method.invoke(code);
        }
        receive(call);
    }

    private void pushArguments(List<SymbolImpl> arguments) {
        code.aload(STACK).lload(STACK_POINTER);
        arguments.forEach(values::push);
    }

    /** Stores a value that another method has {@linkplain Scalar#passed passed}. */
    private void receive(Symbol value) {
        if (value.getType() instanceof StructureType struct) {
            code.lstore(scratch);
            List<Scalar> fields = Scalar.fields(struct);
            for (int i = 0; i < fields.size(); i++) {
                beginAtField(struct, i);
                memory.load(fields.get(i));
            }
        }
        values.store(value);
    }

    private void beginAtField(StructureType struct, int field) {
        memory.begin();
        code.lload(scratch).loadConstant(unit.function.offset(struct, field)).ladd();
    }

    private void end(InstructionBlock block, Instruction instruction) {
        switch (instruction) {
            case BranchInstruction branch -> follow(block, branch.getSuccessor());
            case ConditionalBranchInstruction branch -> {
                Label taken = code.newLabel();
                values.jumpIf(branch.getCondition(), taken);
                follow(block, branch.getFalseSuccessor());
                code.labelBinding(taken);
                follow(block, branch.getTrueSuccessor());
            }
            case SwitchInstruction choice -> choose(block, choice);
            case Invoke invoke -> {
                Label start = code.newBoundLabel();
                code.nop(); // a guarded range may not be empty
                call(block, invoke);
                Label stop = code.newBoundLabel();
                follow(block, invoke.normalSuccessor());
                code.exceptionCatch(start, stop, code.newBoundLabel(), EXCEPTION);
                code.astore(exception);
                follow(block, invoke.unwindSuccessor());
            }
            case ReturnInstruction exit -> giveBack(exit.getValue());
            case ResumeInstruction _ -> code.aload(exception).athrow();
            case UnreachableInstruction _ ->
                code.invokestatic(Support.CLASS, "unreachable", MethodTypeDesc.of(CD_Throwable))
                        .athrow();
            default -> throw new Declined(instruction.getClass());
        }
    }

    private void giveBack(@Nullable SymbolImpl value) {
        if (value == null) {
            code.return_();
        } else if (value.getType() instanceof StructureType struct) {
            code.lload(STACK_POINTER).loadConstant(unit.function.size(struct));
            allocate(1);
            code.lload(STACK_POINTER).lstore(scratch);
            List<Scalar> fields = Scalar.fields(struct);
            for (int i = 0; i < fields.size(); i++) {
                beginAtField(struct, i);
                values.push(value, i);
                memory.store(fields.get(i));
            }
            code.lload(scratch).lreturn();
        } else {
            values.push(value);
            code.return_(Scalar.of(value.getType()).kind());
        }
    }

    private void choose(InstructionBlock block, SwitchInstruction choice) {
        Scalar type = Scalar.of(choice.getCondition().getType());
        Map<InstructionBlock, Label> edges = new LinkedHashMap<>();
        FlowGraph.successors(block).forEach(next -> edges.putIfAbsent(next, code.newLabel()));
        Label otherwise = Objects.requireNonNull(edges.get(choice.getDefaultBlock()));
        List<SwitchCase> cases = new ArrayList<>();
        for (int i = 0; i < choice.getCaseCount(); i++) {
            Label edge = Objects.requireNonNull(edges.get(choice.getCaseBlock(i)));
            long value = LLVMSymbolReadResolver.evaluateLongIntegerConstant(choice.getCaseValue(i));
            if (type.bits == 64) {
                values.push(choice.getCondition());
                code.loadConstant(value).lcmp().ifeq(edge);
            } else {
                cases.add(SwitchCase.of(Expressions.narrowed(value, type), edge));
            }
        }
        if (cases.isEmpty()) {
            code.goto_(otherwise);
        } else {
            cases.sort(Comparator.comparingInt(SwitchCase::caseValue));
            values.push(choice.getCondition());
            code.lookupswitch(otherwise, cases);
        }
        edges.forEach((next, edge) -> {
            code.labelBinding(edge);
            follow(block, next);
        });
    }

    /** All phis read before any is written. Those of a block outside a loop are left to Sulong. */
    private void follow(InstructionBlock from, InstructionBlock to) {
        if (!unit.contains(to)) {
            code.loadConstant(exits.size()).goto_(leave);
            exits.add(new Exit(from.getBlockIndex(), to.getBlockIndex()));
            return;
        }
        List<PhiInstruction> phis = new ArrayList<>();
        for (Instruction instruction : to.getInstructions()) {
            if (instruction instanceof PhiInstruction phi) {
                int edge = 0;
                while (!phi.getBlock(edge).equals(from)) {
                    edge++;
                }
                values.push(phi.getValue(edge));
                phis.add(phi);
            }
        }
        phis.reversed().forEach(values::store);
        code.goto_(label(to));
    }

    private Label label(InstructionBlock block) {
        return labels.computeIfAbsent(block, _ -> code.newLabel());
    }
}
