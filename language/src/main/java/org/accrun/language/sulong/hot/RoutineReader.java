package org.accrun.language.sulong.hot;

import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.ValueSymbol;
import com.oracle.truffle.llvm.parser.model.attributes.Attribute;
import com.oracle.truffle.llvm.parser.model.attributes.AttributesGroup;
import com.oracle.truffle.llvm.parser.model.blocks.InstructionBlock;
import com.oracle.truffle.llvm.parser.model.enums.AtomicOrdering;
import com.oracle.truffle.llvm.parser.model.enums.BinaryOperator;
import com.oracle.truffle.llvm.parser.model.functions.FunctionDeclaration;
import com.oracle.truffle.llvm.parser.model.functions.FunctionParameter;
import com.oracle.truffle.llvm.parser.model.symbols.constants.Constant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.InlineAsmConstant;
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
import com.oracle.truffle.llvm.parser.model.symbols.instructions.DebugInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ExtractElementInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ExtractValueInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.FenceInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.FreezeInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.GetElementPointerInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.IndirectBranchInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.InsertElementInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.InsertValueInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Instruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Invoke;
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
import com.oracle.truffle.llvm.parser.nodes.LLVMSymbolReadResolver;
import com.oracle.truffle.llvm.runtime.debug.scope.LLVMSourceLocation;
import com.oracle.truffle.llvm.runtime.types.AggregateType;
import com.oracle.truffle.llvm.runtime.types.PointerType;
import com.oracle.truffle.llvm.runtime.types.Type;
import com.oracle.truffle.llvm.runtime.types.VoidType;
import com.oracle.truffle.llvm.runtime.types.symbols.SSAValue;
import java.util.ArrayList;
import java.util.List;
import org.accrun.language.bytecode.Declined;
import org.accrun.language.bytecode.Operand;
import org.accrun.language.bytecode.Operation;
import org.accrun.language.bytecode.Operation.Arithmetic;
import org.accrun.language.bytecode.Operation.Conversion;
import org.accrun.language.bytecode.Operation.Plain;
import org.accrun.language.bytecode.Picks;
import org.accrun.language.bytecode.Routine;
import org.accrun.language.bytecode.Routine.Step;
import org.accrun.language.bytecode.Target;
import org.accrun.language.bytecode.ValueType;
import org.jspecify.annotations.Nullable;

/** Copies Sulong's instructions into steps, one for one. */
final class RoutineReader {
    private final SulongFunction function;
    private final Linkage linkage;
    private final OperandReader values;

    /** Those of the instruction in hand. */
    private List<Operand> operands = new ArrayList<>();

    RoutineReader(SulongFunction function, Linkage linkage) {
        this.function = function;
        this.linkage = linkage;
        values = new OperandReader(function, linkage);
    }

    Routine read() {
        List<Routine.Parameter> parameters = new ArrayList<>();
        for (FunctionParameter parameter : function.parameters) {
            Type struct = copied(parameter.getParameterAttribute());
            parameters.add(new Routine.Parameter(
                    values.variable(parameter),
                    struct == null
                            ? null
                            : new Operation.Allocate(function.size(struct), struct.getAlignment(function.layout))));
        }
        List<Routine.Block> blocks = new ArrayList<>();
        for (InstructionBlock block : function.blocks) {
            List<Step> steps = new ArrayList<>();
            for (Instruction instruction : block.getInstructions()) {
                if (!(instruction instanceof DebugInstruction
                        || instruction instanceof DbgDeclareInstruction
                        || instruction instanceof DbgValueInstruction
                        || instruction instanceof DbgNoaliasScopeDeclInstruction)) {
                    steps.add(step(instruction, block));
                }
            }
            blocks.add(new Routine.Block(block.getBlockIndex(), steps, SulongFunction.successors(block)));
        }
        Type result = function.symbol.getType().getReturnType();
        return new Routine(
                function.symbol.getName(),
                function.place(function.location),
                result instanceof VoidType ? null : function.type(result),
                parameters,
                function.symbol.getType().isVarargs(),
                blocks,
                function.values.size());
    }

    private Step step(Instruction instruction, InstructionBlock block) {
        operands = new ArrayList<>();
        Operation operation;
        try {
            operation = operation(instruction, block);
        } catch (Declined declined) {
            operation = new Operation.Unsupported(String.valueOf(declined.getMessage()));
        }
        return new Step(operation, instruction instanceof SSAValue value ? values.variable(value) : null, operands);
    }

    /** Even a step that is declined lists its operands, since a loop before it must hand those over. */
    private Operation operation(Instruction instruction, InstructionBlock block) {
        return switch (instruction) {
            case LoadInstruction load ->
                of(
                        new Operation.Load(load.isVolatile() || load.getAtomicOrdering() != AtomicOrdering.NOT_ATOMIC),
                        load.getSource());
            case StoreInstruction store ->
                of(
                        new Operation.Store(
                                store.isVolatile() || store.getAtomicOrdering() != AtomicOrdering.NOT_ATOMIC,
                                store.getAtomicOrdering() == AtomicOrdering.SEQUENTIALLY_CONSISTENT),
                        store.getDestination(),
                        store.getSource());
            case GetElementPointerInstruction address -> address(address);
            case BinaryOperationInstruction binary ->
                of(arithmetic(binary.getOperator()), binary.getLHS(), binary.getRHS());
            case CompareInstruction compare ->
                of(comparison(compare.getOperator().name()), compare.getLHS(), compare.getRHS());
            case CastInstruction cast ->
                of(
                        switch (cast.getOperator()) {
                            case TRUNCATE,
                                    ZERO_EXTEND,
                                    PTR_TO_INT,
                                    INT_TO_PTR,
                                    FP_TO_UNSIGNED_INT,
                                    UNSIGNED_INT_TO_FP -> Conversion.UNSIGNED;
                            case SIGN_EXTEND, FP_TO_SIGNED_INT, SIGNED_INT_TO_FP, FP_TRUNCATE, FP_EXTEND ->
                                Conversion.SIGNED;
                            case BITCAST, ADDRESS_SPACE_CAST -> Conversion.BITS;
                        },
                        cast.getValue());
            case Call call -> call(call, block);
            case BranchInstruction _ -> Plain.JUMP;
            case ConditionalBranchInstruction branch -> of(Plain.BRANCH, branch.getCondition());
            case PhiInstruction phi -> {
                List<Integer> predecessors = new ArrayList<>();
                for (int i = 0; i < phi.getSize(); i++) {
                    read(phi.getValue(i));
                    predecessors.add(phi.getBlock(i).getBlockIndex());
                }
                yield new Operation.Phi(predecessors);
            }
            case SelectInstruction select ->
                of(Plain.SELECT, select.getCondition(), select.getTrueValue(), select.getFalseValue());
            case ReturnInstruction exit -> exit.getValue() == null ? Plain.RETURN : of(Plain.RETURN, exit.getValue());
            case AllocateInstruction room -> {
                read(room.getCount());
                yield new Operation.Allocate(
                        function.size(room.getPointeeType()), 1L << Math.max(room.getAlign() - 1, 0));
            }
            case UnaryOperationInstruction negation -> of(Arithmetic.NEGATE, negation.getOperand());
            case SwitchInstruction choice -> choice(choice);
            case FreezeInstruction freeze -> {
                read(freeze.getValue());
                yield Picks.whole(operands);
            }
            case ExtractValueInstruction extract -> {
                read(extract.getAggregate());
                yield Picks.member(operands, List.copyOf(extract.getIndices()));
            }
            case InsertValueInstruction insert -> {
                read(insert.getAggregate(), insert.getValue());
                yield Picks.replacing(operands, insert.getIndex());
            }
            case ExtractElementInstruction extract -> {
                read(extract.getVector(), extract.getIndex());
                yield Picks.member(operands, List.of(Picks.index(operands.get(1))));
            }
            case InsertElementInstruction insert -> {
                read(insert.getVector(), insert.getValue(), insert.getIndex());
                yield Picks.replacing(operands, Picks.index(operands.get(2)));
            }
            case ShuffleVectorInstruction shuffle -> {
                read(shuffle.getVector1(), shuffle.getVector2());
                yield Picks.shuffle(values.read(shuffle.getMask()));
            }
            case ReadModifyWriteInstruction update -> {
                read(update.getPtr(), update.getValue());
                yield switch (update.getOperator()) {
                    case ADD -> Operation.Atomic.ADD;
                    case SUB -> Operation.Atomic.SUBTRACT;
                    case AND -> Operation.Atomic.AND;
                    case OR -> Operation.Atomic.OR;
                    case XOR -> Operation.Atomic.XOR;
                    case XCHG -> Operation.Atomic.EXCHANGE;
                    default -> throw new Declined("an atomic " + update.getOperator());
                };
            }
            case CompareExchangeInstruction swap ->
                of(Operation.Atomic.COMPARE_AND_EXCHANGE, swap.getPtr(), swap.getCmp(), swap.getReplace());
            case LandingpadInstruction pad -> new Operation.Landing(() -> Stub.ofLanding(function, pad));
            case FenceInstruction _ -> Plain.FENCE;
            // Sulong's resume throws the last exception again, whatever its operand.
            case ResumeInstruction _ -> Plain.RESUME;
            case UnreachableInstruction _ -> Plain.UNREACHABLE;
            case IndirectBranchInstruction branch ->
                of(new Operation.Unsupported("a computed goto"), branch.getAddress());
            case VaArgInstruction argument -> of(new Operation.Unsupported("va_arg"), argument.getSource());
            default -> new Operation.Unsupported(instruction.getClass().getSimpleName());
        };
    }

    private Operation of(Operation operation, SymbolImpl... symbols) {
        read(symbols);
        return operation;
    }

    private void read(SymbolImpl... symbols) {
        for (SymbolImpl symbol : symbols) {
            operands.add(values.read(symbol));
        }
    }

    private static Arithmetic arithmetic(BinaryOperator operator) {
        return switch (operator) {
            case INT_ADD, FP_ADD -> Arithmetic.ADD;
            case INT_SUBTRACT, FP_SUBTRACT -> Arithmetic.SUBTRACT;
            case INT_MULTIPLY, FP_MULTIPLY -> Arithmetic.MULTIPLY;
            case INT_SIGNED_DIVIDE, FP_DIVIDE -> Arithmetic.DIVIDE;
            case INT_SIGNED_REMAINDER, FP_REMAINDER -> Arithmetic.REMAINDER;
            case INT_UNSIGNED_DIVIDE -> Arithmetic.UNSIGNED_DIVIDE;
            case INT_UNSIGNED_REMAINDER -> Arithmetic.UNSIGNED_REMAINDER;
            case INT_SHIFT_LEFT -> Arithmetic.SHIFT_LEFT;
            case INT_LOGICAL_SHIFT_RIGHT -> Arithmetic.UNSIGNED_SHIFT_RIGHT;
            case INT_ARITHMETIC_SHIFT_RIGHT -> Arithmetic.SHIFT_RIGHT;
            case INT_AND -> Arithmetic.AND;
            case INT_OR -> Arithmetic.OR;
            case INT_XOR -> Arithmetic.XOR;
        };
    }

    private static Operation comparison(String name) {
        boolean always = name.equals("FP_TRUE");
        boolean apart = always || name.equals("FP_ORDERED") || name.endsWith("NOT_EQUAL");
        return new Operation.Comparison(
                apart || name.contains("LESS"),
                always || name.equals("FP_ORDERED") || (!apart && name.endsWith("EQUAL")),
                apart || name.contains("GREATER"),
                always || name.startsWith("FP_UNORDERED"),
                name.startsWith("INT_UNSIGNED"));
    }

    private Operation address(GetElementPointerInstruction address) {
        read(address.getBasePointer());
        for (SymbolImpl index : address.getIndices()) {
            if (LLVMSymbolReadResolver.evaluateLongIntegerConstant(index) == null) {
                read(index);
            }
        }
        if (!(address.getType() instanceof PointerType)) {
            throw new Declined("a vector of addresses");
        }
        Type type = address.getBaseType() == null
                ? address.getBasePointer().getType()
                : new PointerType(address.getBaseType());
        List<Long> strides = new ArrayList<>();
        long offset = 0;
        for (SymbolImpl index : address.getIndices()) {
            AggregateType aggregate = (AggregateType) type;
            Long constant = LLVMSymbolReadResolver.evaluateLongIntegerConstant(index);
            if (constant == null) {
                strides.add(function.offset(aggregate, 1));
            } else {
                offset += function.offset(aggregate, constant);
            }
            type = aggregate.getElementType(constant == null ? 0 : constant);
        }
        return new Operation.Address(strides, offset);
    }

    private Operation choice(SwitchInstruction choice) {
        read(choice.getCondition());
        if (operands.getFirst().type() instanceof ValueType.Wide wide && wide.bits() > Long.SIZE) {
            throw new Declined("a switch on " + wide.bits() + " bits");
        }
        List<Long> cases = new ArrayList<>();
        for (int i = 0; i < choice.getCaseCount(); i++) {
            cases.add(Picks.index(values.read(choice.getCaseValue(i))));
        }
        return new Operation.Switch(cases);
    }

    /** A call that does not return, such as a {@code throw}, is left to Sulong, whose stack trace then has its line. */
    private Operation call(Call call, InstructionBlock block) {
        SymbolImpl callee = call.getCallTarget();
        if (!(callee instanceof Constant)) {
            read(callee);
        }
        read(call.getArguments());
        for (int i = call.getFunctionType().getNumberOfArguments(); i < call.getArgumentCount(); i++) {
            if (copied(call.getParameterAttributesGroup(i)) != null) {
                throw new Declined("a struct among variable arguments");
            }
        }
        if (callee instanceof InlineAsmConstant) {
            throw new Declined("inline assembly");
        }
        boolean returns = !(block.getTerminatingInstruction() instanceof UnreachableInstruction)
                && !(call instanceof Invoke invoke
                        && invoke.normalSuccessor().getInstruction(0) instanceof UnreachableInstruction);
        LLVMSourceLocation location = ((Instruction) call).getSourceLocation();
        return new Operation.Call(
                callee instanceof FunctionDeclaration declared ? declared.getName() : "",
                !(callee instanceof Constant),
                () -> function.place(location),
                () -> returns && !Stub.isIntrinsic(call) && callee instanceof ValueSymbol named
                        ? linkage.named(function, named.getName())
                        : new Target.Unknown(),
                () -> Stub.ofCall(function, call, location));
    }

    /** The type of the struct that an argument is a copy of, if it is one. */
    private static @Nullable Type copied(@Nullable AttributesGroup argument) {
        for (Attribute attribute : argument == null ? List.<Attribute>of() : argument.getAttributes()) {
            if (attribute instanceof Attribute.KnownAttribute known && known.getAttr() == Attribute.Kind.BYVAL) {
                if (attribute instanceof Attribute.KnownTypedAttribute typed) {
                    return typed.getType();
                }
                throw new Declined("byval without a type");
            }
        }
        return null;
    }
}
