package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.frame.FrameDescriptor;
import com.oracle.truffle.api.frame.FrameSlotKind;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Call;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.CompareExchangeInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Instruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.LandingpadInstruction;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.ReadModifyWriteInstruction;
import com.oracle.truffle.llvm.runtime.CommonNodeFactory;
import com.oracle.truffle.llvm.runtime.LLVMLanguage;
import com.oracle.truffle.llvm.runtime.NodeFactory;
import com.oracle.truffle.llvm.runtime.debug.scope.LLVMSourceLocation;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMArgNodeGen;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMFunctionStartNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMRootNode;
import com.oracle.truffle.llvm.runtime.types.FunctionType;
import com.oracle.truffle.llvm.runtime.types.PointerType;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import com.oracle.truffle.llvm.runtime.types.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The body of a Sulong function that does one operation for compiled code, with the node that the interpreter would use. */
final class Stub extends LLVMExpressionNode {
    private final LLVMStack.LLVMStackAccess stack;

    @Child
    private LLVMExpressionNode operation;

    /** Where a landing pad looks for its exception, which comes as the argument. Negative for any other operation. */
    private final int exceptionSlot;

    private Stub(LLVMStack.LLVMStackAccess stack, LLVMExpressionNode operation, int exceptionSlot) {
        this.stack = stack;
        this.operation = operation;
        this.exceptionSlot = exceptionSlot;
    }

    /** It never leaves its frame, so a struct that it returns is still there to be read. */
    @Override
    public Object executeGeneric(VirtualFrame frame) {
        stack.executeEnter(frame);
        if (exceptionSlot >= 0) {
            frame.setObject(exceptionSlot, frame.getArguments()[1]);
        }
        return operation.executeGeneric(frame);
    }

    static CallTarget ofConstant(SulongFunction user, SymbolImpl constant) {
        return target(user, null, false, _ -> user.node(constant));
    }

    /** Its arguments are those that {@link Callees#arguments} lists. */
    static CallTarget ofCall(SulongFunction caller, Call call, @Nullable LLVMSourceLocation location) {
        return target(caller, location, false, _ -> call(caller, call));
    }

    /** Its arguments are the instruction's operands. */
    static CallTarget ofOperation(SulongFunction user, Instruction instruction) {
        NodeFactory factory = user.module().getNodeFactory();
        LLVMExpressionNode address = argument(1);
        return target(user, instruction.getSourceLocation(), instruction instanceof LandingpadInstruction, slot -> {
            if (instruction instanceof LandingpadInstruction pad) {
                return factory.createLandingPad(
                        factory.createAlloca(pad.getType(), Long.BYTES),
                        slot,
                        pad.isCleanup(),
                        pad.getClauseTypes(),
                        Stream.of(pad.getClauseSymbols()).map(user::node).toArray(LLVMExpressionNode[]::new),
                        factory.createGetStackFromFrame());
            } else if (instruction instanceof CompareExchangeInstruction swap) {
                return factory.createCompareExchangeInstruction(
                        swap.getAggregateType(), swap.getCmp().getType(), address, argument(2), argument(3));
            }
            ReadModifyWriteInstruction update = (ReadModifyWriteInstruction) instruction;
            Type type = update.getValue().getType();
            return switch (update.getOperator()) {
                case ADD -> factory.createRMWAdd(address, argument(2), type);
                case SUB -> factory.createRMWSub(address, argument(2), type);
                case AND -> factory.createRMWAnd(address, argument(2), type);
                case NAND -> factory.createRMWNand(address, argument(2), type);
                case OR -> factory.createRMWOr(address, argument(2), type);
                case XOR -> factory.createRMWXor(address, argument(2), type);
                case XCHG -> factory.createRMWXchg(address, argument(2), type);
                default -> throw new IllegalStateException("Sulong has refused " + update.getOperator());
            };
        });
    }

    private static LLVMExpressionNode call(SulongFunction caller, Call call) {
        NodeFactory factory = caller.module().getNodeFactory();
        List<LLVMExpressionNode> nodes = new ArrayList<>(List.of(factory.createGetStackFromFrame()));
        List<Type> types = new ArrayList<>(List.of(PointerType.PTR));
        if (call.getType() instanceof StructureType struct) {
            nodes.add(factory.createAlloca(struct, Long.BYTES));
            types.add(new PointerType(struct));
        }
        boolean direct = Callees.isDirect(call);
        int next = direct ? 1 : 2;
        for (SymbolImpl argument : call.getArguments()) {
            nodes.add(Callees.isPassed(call, argument) ? argument(next++) : caller.node(argument));
            types.add(argument.getType());
        }
        LLVMExpressionNode[] arguments = nodes.toArray(LLVMExpressionNode[]::new);
        LLVMExpressionNode builtin = factory.createLLVMBuiltin(call.getCallTarget(), arguments, builder(types), 0);
        if (builtin != null) {
            return builtin;
        }
        FunctionType type = new FunctionType(
                call.getType(), builder(types), call.getFunctionType().getFixedArgs());
        return CommonNodeFactory.createFunctionCall(
                direct ? caller.node(call.getCallTarget()) : argument(1), arguments, type, false);
    }

    private static Type.TypeArrayBuilder builder(List<Type> types) {
        Type.TypeArrayBuilder builder = new Type.TypeArrayBuilder(types.size());
        for (int i = 0; i < types.size(); i++) {
            builder.set(i, types.get(i));
        }
        return builder;
    }

    private static LLVMExpressionNode argument(int index) {
        return LLVMArgNodeGen.create(index);
    }

    /** In a stack trace it stands for its user, at {@code location}. With no location it stands for nothing. */
    private static CallTarget target(
            SulongFunction user,
            @Nullable LLVMSourceLocation location,
            boolean catches,
            IntFunction<LLVMExpressionNode> operation) {
        NodeFactory factory = user.module().getNodeFactory();
        FrameDescriptor.Builder slots = FrameDescriptor.newBuilder();
        factory.addStackSlots(slots);
        int exceptionSlot = catches ? slots.addSlot(FrameSlotKind.Object, null, null) : -1;
        LLVMStack.LLVMStackAccess stack = factory.createStackAccess();
        Stub body = new Stub(stack, operation.apply(exceptionSlot), exceptionSlot);
        if (location == null) {
            return new LLVMRootNode(LLVMLanguage.get(null), slots.build(), stack) {
                @Child
                private Stub stub = body;

                @Override
                public Object execute(VirtualFrame frame) {
                    return stub.executeGeneric(frame);
                }
            }.getCallTarget();
        }
        body.setSourceLocation(location);
        String name = user.symbol().getName();
        return new LLVMFunctionStartNode(
                        LLVMLanguage.get(null),
                        stack,
                        body,
                        slots.build(),
                        name,
                        0,
                        name,
                        user.source(),
                        user.location(),
                        user.layout(),
                        user.symbol())
                .getCallTarget();
    }
}
