package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import com.oracle.truffle.llvm.runtime.CommonNodeFactory;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMControlFlowNode;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMStatementNode;
import com.oracle.truffle.llvm.runtime.nodes.base.LLVMBasicBlockNode;
import com.oracle.truffle.llvm.runtime.nodes.control.LLVMSwitchNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMRootNode;
import com.oracle.truffle.llvm.runtime.nodes.vars.LLVMWriteNode;
import com.oracle.truffle.llvm.runtime.pointer.LLVMPointer;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import com.oracle.truffle.llvm.runtime.types.symbols.SSAValue;
import java.lang.invoke.MethodHandle;
import org.accrun.language.bytecode.HotMethods;
import org.accrun.language.bytecode.Values;
import org.jspecify.annotations.Nullable;

/** To Sulong, a loop that runs as bytecode is one empty block, which ends in a switch over the loop's exits. */
final class CompiledLoop extends LLVMBasicBlockNode {
    @Child
    private Run run;

    CompiledLoop(
            SulongFunction function, HotMethods.Loop loop, int header, LLVMBasicBlockNode[] blocks, int exceptionSlot) {
        this(blocks[header], new Run(function, loop, blocks, exceptionSlot));
    }

    /** Sulong would keep the address of a struct that the loop hands it, which is good only for a moment. */
    static boolean canRun(SulongFunction function, HotMethods.Loop loop) {
        return loop.outputs().stream()
                .noneMatch(output -> function.values.get(output.number()).getType() instanceof StructureType);
    }

    private CompiledLoop(LLVMBasicBlockNode header, Run run) {
        super(header);
        setNullableFrameSlots(header.nullableBefore, null);
        this.run = run;
    }

    @Override
    public void execute(VirtualFrame frame) {}

    @Override
    public LLVMStatementNode[] getStatements() {
        return LLVMStatementNode.NO_STATEMENTS;
    }

    @Override
    public LLVMControlFlowNode getTerminatingInstruction() {
        return run;
    }

    @Override
    public double getBranchProbability(int successor) {
        return 0.5;
    }

    @Override
    public void enterSuccessor(int successor) {}

    private static final class Run extends LLVMSwitchNode {
        private final MethodHandle method;
        private final int exceptionSlot;
        private final boolean allocates;
        private final Crossing[] toLoop;
        private final Crossing[] fromLoop;

        @Children
        private final LLVMExpressionNode[] inputs;

        @Children
        private final LLVMWriteNode[] outputs;

        @CompilationFinal(dimensions = 1)
        private final int[] successors;

        /** They belong to the blocks that the exits leave. */
        @CompilationFinal(dimensions = 1)
        private final LLVMStatementNode[] phis;

        Run(SulongFunction function, HotMethods.Loop loop, LLVMBasicBlockNode[] blocks, int exceptionSlot) {
            this.method = loop.method();
            this.allocates = loop.allocates();
            this.exceptionSlot = exceptionSlot;
            inputs = new LLVMExpressionNode[loop.inputs().size()];
            toLoop = new Crossing[inputs.length];
            for (int i = 0; i < inputs.length; i++) {
                SSAValue value = function.values.get(loop.inputs().get(i).number());
                inputs[i] = CommonNodeFactory.createFrameRead(value.getType(), SSAValue.getFrameSlot(value));
                toLoop[i] = new Crossing(function, value.getType());
            }
            outputs = new LLVMWriteNode[loop.outputs().size()];
            fromLoop = new Crossing[outputs.length];
            for (int i = 0; i < outputs.length; i++) {
                SSAValue value = function.values.get(loop.outputs().get(i).number());
                outputs[i] = CommonNodeFactory.createFrameWrite(value.getType(), null, SSAValue.getFrameSlot(value));
                fromLoop[i] = new Crossing(function, value.getType());
            }
            // A switch needs a default, even in a loop that only an exception leaves.
            successors = new int[Math.max(loop.exits().size(), 1)];
            phis = new LLVMStatementNode[successors.length];
            for (int i = 0; i < loop.exits().size(); i++) {
                HotMethods.Exit exit = loop.exits().get(i);
                LLVMControlFlowNode branch = blocks[exit.from()].getTerminatingInstruction();
                int edge = 0;
                while (branch.getSuccessors()[edge] != exit.to()) {
                    edge++;
                }
                successors[i] = exit.to();
                phis[i] = branch.getPhiNode(edge);
            }
        }

        @Override
        @ExplodeLoop
        public Object executeCondition(VirtualFrame frame) {
            Object[] values = new Object[Math.max(inputs.length, outputs.length + 1)];
            for (int i = 0; i < inputs.length; i++) {
                values[i] = inputs[i].executeGeneric(frame);
            }
            LLVMStack.LLVMStackAccess stack = ((LLVMRootNode) getRootNode()).getStackAccess();
            LLVMPointer top = stack.executeGet(frame); // allocates the stack, where none could be reserved
            if (allocates) {
                stack.executeSet(frame, top); // has the function restore the pointer when it returns
            }
            Object exit = run(stack.executeGetStack(frame), values);
            for (int i = 0; i < outputs.length; i++) {
                outputs[i].executeWithTarget(frame, values[i]);
            }
            if (values[outputs.length] != null) {
                frame.setObject(exceptionSlot, values[outputs.length]);
            }
            return exit;
        }

        /** The array brings the inputs, and takes the outputs and then the last exception. */
        @TruffleBoundary(transferToInterpreterOnException = false)
        private Integer run(LLVMStack stack, @Nullable Object[] objects) {
            long stackPointer = stack.getStackPointer();
            try {
                Values values = new Values(objects.length);
                for (int i = 0; i < toLoop.length; i++) {
                    values.bits[i] = toLoop[i].bits(objects[i], stack);
                }
                long belowInputs = stack.getStackPointer();
                int exit = (int) HotMethods.run(method, stack, belowInputs, values);
                stackPointer = values.stackPointer == belowInputs ? stackPointer : values.stackPointer;
                for (int i = 0; i < fromLoop.length; i++) {
                    objects[i] = fromLoop[i].value(values.bits[i], stack);
                }
                objects[fromLoop.length] = values.exception;
                return exit;
            } finally {
                stack.setStackPointer(stackPointer);
            }
        }

        @Override
        public boolean checkCase(VirtualFrame frame, int successor, Object exit) {
            return (Integer) exit == successor;
        }

        @Override
        public int getSuccessorCount() {
            return successors.length;
        }

        @Override
        public int[] getSuccessors() {
            return successors;
        }

        @Override
        public LLVMStatementNode getPhiNode(int successor) {
            return phis[successor];
        }
    }
}
