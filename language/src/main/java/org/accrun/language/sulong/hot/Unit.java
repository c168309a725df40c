package org.accrun.language.sulong.hot;

import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.blocks.InstructionBlock;
import com.oracle.truffle.llvm.parser.model.enums.BinaryOperator;
import com.oracle.truffle.llvm.parser.model.symbols.constants.integer.IntegerConstant;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.AllocateInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.BinaryOperationInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.BranchInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Call;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.CastInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.CompareExchangeInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.CompareInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ConditionalBranchInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.DbgDeclareInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.DbgNoaliasScopeDeclInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.DbgValueInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ExtractElementInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ExtractValueInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.FenceInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.FreezeInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.GetElementPointerInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.IndirectBranchInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.InsertElementInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.InsertValueInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Instruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.LandingpadInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.LoadInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.PhiInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ReadModifyWriteInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ResumeInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ReturnInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.SelectInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ShuffleVectorInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.StoreInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.SwitchInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.UnaryOperationInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.UnreachableInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.VaArgInstruction;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import com.oracle.truffle.llvm.runtime.types.symbols.SSAValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The blocks that become one method, which are a whole function or a loop, and the uses of their values. */
final class Unit {
    /** More would not fit into a method that HotSpot compiles. */
    private static final int MOST_INSTRUCTIONS = 6000;

    private static final int DEEPEST_EXPRESSION = 20;

    final SulongFunction function;
    final FlowGraph graph;
    final List<InstructionBlock> blocks;

    /** What a loop needs of the interpreter's frame: the values from before it, and its header's phis. */
    final List<SSAValue> inputs = new ArrayList<>();

    /** A loop's values that are used after it. */
    final List<SSAValue> outputs = new ArrayList<>();

    private final Set<InstructionBlock> members;
    private final IdentityHashMap<SymbolImpl, List<Instruction>> users = new IdentityHashMap<>();
    private final IdentityHashMap<SymbolImpl, InstructionBlock> homes = new IdentityHashMap<>();
    private final IdentityHashMap<SymbolImpl, Integer> foldedDepths = new IdentityHashMap<>();

    Unit(SulongFunction function, FlowGraph graph, List<InstructionBlock> blocks) {
        this.function = function;
        this.graph = graph;
        this.blocks = blocks;
        this.members = new HashSet<>(blocks);
        int size = 0;
        for (InstructionBlock block : blocks) {
            size += instructions(block).size();
        }
        if (size == 0) {
            throw new Declined("a jump into it");
        } else if (size > MOST_INSTRUCTIONS) {
            throw new Declined(size + " instructions");
        }
        for (InstructionBlock block : function.blocks()) {
            for (Instruction instruction : instructions(block)) {
                homes.put(instruction, block);
                for (SymbolImpl operand : operands(instruction)) {
                    users.computeIfAbsent(operand, _ -> new ArrayList<>()).add(instruction);
                }
            }
        }
        Set<SymbolImpl> read = Collections.newSetFromMap(new IdentityHashMap<>());
        for (InstructionBlock block : blocks) {
            for (Instruction instruction : instructions(block)) {
                considerFolding(instruction);
                findCrossings(instruction, block, read);
            }
        }
    }

    boolean isLoop() {
        return blocks.getFirst().getBlockIndex() != 0;
    }

    boolean contains(InstructionBlock block) {
        return members.contains(block);
    }

    /** Whether the instruction is computed where it is used, and so has no variable. */
    boolean isFolded(SymbolImpl value) {
        return foldedDepths.containsKey(value);
    }

    /** Whether a loop with this header steps an address, so that it must end where memory does. */
    boolean walksMemory(InstructionBlock header) {
        for (Instruction counter : instructions(header)) {
            if (counter instanceof PhiInstruction) {
                boolean steps = false;
                boolean addresses = false;
                for (Instruction user : users(counter)) {
                    boolean adds = user instanceof GetElementPointerInstruction
                            || (user instanceof BinaryOperationInstruction sum
                                    && sum.getOperator() == BinaryOperator.INT_ADD);
                    steps |= adds
                            && operands(user).getLast() instanceof IntegerConstant
                            && users(user).contains(counter);
                    addresses |= user instanceof GetElementPointerInstruction;
                }
                if (steps && addresses) {
                    return true;
                }
            }
        }
        return false;
    }

    private List<Instruction> users(SymbolImpl value) {
        return users.getOrDefault(value, List.of());
    }

    private void findCrossings(Instruction instruction, InstructionBlock block, Set<SymbolImpl> read) {
        if (!isLoop()) {
            return;
        }
        List<SymbolImpl> operands = operands(instruction);
        for (int i = 0; i < operands.size(); i++) {
            boolean onEntry = instruction instanceof PhiInstruction phi && !contains(phi.getBlock(i));
            SymbolImpl operand = operands.get(i);
            if (operand instanceof SSAValue value && !onEntry && !members.contains(homes.get(operand))) {
                if (read.add(operand)) {
                    inputs.add(value);
                }
            }
        }
        if (instruction instanceof SSAValue value) {
            if (instruction instanceof PhiInstruction
                    && block.equals(blocks.getFirst())
                    && !users(instruction).isEmpty()) {
                inputs.add(value);
            }
            for (Instruction user : users(instruction)) {
                if (!members.contains(homes.get(user))) {
                    outputs.add(value);
                    break;
                }
            }
        }
    }

    /** Folding keeps methods small enough to be inlined, and puts each comparison beside its branch. */
    private void considerFolding(Instruction instruction) {
        boolean pure =
                switch (instruction) {
                    case BinaryOperationInstruction binary -> !Expressions.mayTrap(binary.getOperator());
                    case CastInstruction _, CompareInstruction _, GetElementPointerInstruction _ -> true;
                    default -> false;
                };
        if (!pure || users(instruction).size() != 1) {
            return;
        }
        Instruction user = users(instruction).getFirst();
        boolean readsOnce =
                switch (user) {
                    // HotSpot makes a conditional move only of a choice between variables.
                    case SelectInstruction select ->
                        select.getCondition().equals(instruction) && !(select.getType() instanceof StructureType);
                    case PhiInstruction _, Call _, SwitchInstruction _ -> false;
                    default -> true;
                };
        int depth = 1;
        for (SymbolImpl operand : operands(instruction)) {
            depth = Math.max(depth, 1 + foldedDepths.getOrDefault(operand, 0));
        }
        if (readsOnce && depth <= DEEPEST_EXPRESSION && Objects.equals(homes.get(user), homes.get(instruction))) {
            foldedDepths.put(instruction, depth);
        }
    }

    /** Those that do something. */
    static List<Instruction> instructions(InstructionBlock block) {
        List<Instruction> instructions = new ArrayList<>(block.getInstructionCount());
        for (Instruction instruction : block.getInstructions()) {
            switch (instruction) {
                case DbgDeclareInstruction _, DbgValueInstruction _, DbgNoaliasScopeDeclInstruction _ -> {}
                default -> instructions.add(instruction);
            }
        }
        return instructions;
    }

    static List<SymbolImpl> operands(Instruction instruction) {
        return switch (instruction) {
            case LoadInstruction load -> List.of(load.getSource());
            case StoreInstruction store -> List.of(store.getDestination(), store.getSource());
            case GetElementPointerInstruction address -> join(address.getBasePointer(), address.getIndices());
            case BinaryOperationInstruction binary -> List.of(binary.getLHS(), binary.getRHS());
            case CompareInstruction compare -> List.of(compare.getLHS(), compare.getRHS());
            case CastInstruction cast -> List.of(cast.getValue());
            case Call call -> join(call.getCallTarget(), call.getArguments());
            case ConditionalBranchInstruction branch -> List.of(branch.getCondition());
            case PhiInstruction phi -> {
                SymbolImpl[] values = new SymbolImpl[phi.getSize()];
                for (int i = 0; i < values.length; i++) {
                    values[i] = phi.getValue(i);
                }
                yield Arrays.asList(values);
            }
            case SelectInstruction select ->
                List.of(select.getCondition(), select.getTrueValue(), select.getFalseValue());
            case ReturnInstruction exit -> exit.getValue() == null ? List.of() : List.of(exit.getValue());
            case AllocateInstruction allocation -> List.of(allocation.getCount());
            case UnaryOperationInstruction unary -> List.of(unary.getOperand());
            case FreezeInstruction freeze -> List.of(freeze.getValue());
            case SwitchInstruction choice -> List.of(choice.getCondition());
            case ExtractValueInstruction extract -> List.of(extract.getAggregate());
            case InsertValueInstruction insert -> List.of(insert.getAggregate(), insert.getValue());
            case ReadModifyWriteInstruction update -> List.of(update.getPtr(), update.getValue());
            case CompareExchangeInstruction swap -> List.of(swap.getPtr(), swap.getCmp(), swap.getReplace());
            case ExtractElementInstruction extract -> List.of(extract.getVector(), extract.getIndex());
            case InsertElementInstruction insert -> List.of(insert.getVector(), insert.getValue(), insert.getIndex());
            case ShuffleVectorInstruction shuffle -> List.of(shuffle.getVector1(), shuffle.getVector2());
            case IndirectBranchInstruction branch -> List.of(branch.getAddress());
            case VaArgInstruction argument -> List.of(argument.getSource());
            // Sulong's resume throws the last exception again, whatever its operand.
            case BranchInstruction _,
                    UnreachableInstruction _,
                    FenceInstruction _,
                    LandingpadInstruction _,
                    ResumeInstruction _ -> List.of();
            default -> throw new Declined(instruction.getClass());
        };
    }

    private static List<SymbolImpl> join(SymbolImpl first, SymbolImpl[] rest) {
        List<SymbolImpl> all = new ArrayList<>(Arrays.asList(rest));
        all.addFirst(first);
        return all;
    }
}
