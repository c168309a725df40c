package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.frame.FrameDescriptor;
import com.oracle.truffle.api.frame.FrameSlotKind;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.functions.FunctionSymbol;
import com.oracle.truffle.llvm.parser.model.symbols.constants.Constant;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.Call;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.LandingpadInstruction;
import com.oracle.truffle.llvm.runtime.CommonNodeFactory;
import com.oracle.truffle.llvm.runtime.LLVMLanguage;
import com.oracle.truffle.llvm.runtime.NodeFactory;
import com.oracle.truffle.llvm.runtime.debug.scope.LLVMSourceLocation;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMStatementNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMArgNodeGen;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMFunctionStartNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMRootNode;
import com.oracle.truffle.llvm.runtime.types.FunctionType;
import com.oracle.truffle.llvm.runtime.types.PointerType;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import com.oracle.truffle.llvm.runtime.types.Type;
import com.oracle.truffle.llvm.runtime.types.VoidType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.accrun.language.bytecode.Interpreter.Fallback;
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

    static Fallback ofConstant(SulongFunction user, SymbolImpl constant) {
        return fallback(user, target(user, null, false, _ -> user.node(constant)), constant.getType(), List.of());
    }

    /** It takes an address. */
    static CallTarget ofLoad(SulongFunction user, Type type) {
        return target(user, null, false, _ -> CommonNodeFactory.createLoad(type, argument(1)));
    }

    /** It takes an address and a value. */
    static CallTarget ofStore(SulongFunction user, Type type) {
        return target(user, null, false, _ -> new LLVMExpressionNode() {
            @Child
            private LLVMStatementNode store = user.module.getNodeFactory().createStore(argument(1), argument(2), type);

            @Override
            public Object executeGeneric(VirtualFrame frame) {
                store.execute(frame);
                return true;
            }
        });
    }

    static Fallback ofCall(SulongFunction caller, Call call, @Nullable LLVMSourceLocation location) {
        List<SymbolImpl> operands = new ArrayList<>(Arrays.asList(call.getArguments()));
        if (!(call.getCallTarget() instanceof Constant)) {
            operands.addFirst(call.getCallTarget());
        }
        return fallback(caller, target(caller, location, false, _ -> call(caller, call)), call.getType(), operands);
    }

    static Fallback ofLanding(SulongFunction user, LandingpadInstruction pad) {
        NodeFactory factory = user.module.getNodeFactory();
        CallTarget target = target(
                user,
                pad.getSourceLocation(),
                true,
                slot -> factory.createLandingPad(
                        factory.createAlloca(pad.getType(), Long.BYTES),
                        slot,
                        pad.isCleanup(),
                        pad.getClauseTypes(),
                        Stream.of(pad.getClauseSymbols()).map(user::node).toArray(LLVMExpressionNode[]::new),
                        factory.createGetStackFromFrame()));
        return (stack, stackPointer, values) -> {
            ((LLVMStack) stack).setStackPointer(stackPointer);
            return Crossing.bits(target.call(stack, values.exception));
        };
    }

    private static Fallback fallback(SulongFunction user, CallTarget target, Type type, List<SymbolImpl> operands) {
        Crossing[] parameters = new Crossing[operands.size()];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = new Crossing(user, operands.get(i).getType());
        }
        Crossing result = type instanceof VoidType ? null : new Crossing(user, type);
        return (thread, stackPointer, values) -> {
            LLVMStack stack = (LLVMStack) thread;
            stack.setStackPointer(stackPointer);
            Object[] arguments = new Object[1 + parameters.length];
            arguments[0] = stack;
            for (int i = 0; i < parameters.length; i++) {
                arguments[1 + i] = parameters[i].value(values.bits[i], stack);
            }
            Object value = target.call(arguments);
            return result == null ? 0 : result.bits(value, stack);
        };
    }

    static boolean isIntrinsic(Call call) {
        return call.getCallTarget() instanceof FunctionSymbol callee
                && callee.getName().startsWith("llvm.");
    }

    private static LLVMExpressionNode call(SulongFunction caller, Call call) {
        NodeFactory factory = caller.module.getNodeFactory();
        List<LLVMExpressionNode> nodes = new ArrayList<>(List.of(factory.createGetStackFromFrame()));
        List<Type> types = new ArrayList<>(List.of(PointerType.PTR));
        if (call.getType() instanceof StructureType struct) {
            nodes.add(factory.createAlloca(struct, Long.BYTES));
            types.add(new PointerType(struct));
        }
        boolean direct = call.getCallTarget() instanceof Constant;
        int next = direct ? 1 : 2;
        for (SymbolImpl argument : call.getArguments()) {
            // Some of Sulong's nodes for intrinsics need their constants as such.
            nodes.add(argument instanceof Constant && isIntrinsic(call) ? caller.node(argument) : argument(next));
            types.add(argument.getType());
            next++;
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
        NodeFactory factory = user.module.getNodeFactory();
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
        String name = user.symbol.getName();
        return new LLVMFunctionStartNode(
                        LLVMLanguage.get(null),
                        stack,
                        body,
                        slots.build(),
                        name,
                        0,
                        name,
                        user.source,
                        user.location,
                        user.layout,
                        user.symbol)
                .getCallTarget();
    }
}
