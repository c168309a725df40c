package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMControlFlowNode;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMStatementNode;
import com.oracle.truffle.llvm.runtime.nodes.base.LLVMBasicBlockNode;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A loop's header, which is replaced by the whole loop as bytecode once it has run often. */
final class CountedLoop extends LLVMBasicBlockNode {
    private final Supplier<@Nullable CompiledLoop> compiler;
    private final AtomicBoolean tried = new AtomicBoolean();
    private final HotCode hot;
    private int runs;

    @Child
    private LLVMBasicBlockNode header;

    @CompilationFinal
    private boolean counting = true;

    CountedLoop(LLVMBasicBlockNode header, HotCode hot, Supplier<@Nullable CompiledLoop> compiler) {
        super(header);
        this.hot = hot;
        setNullableFrameSlots(header.nullableBefore, header.nullableAfter);
        this.header = header;
        this.compiler = compiler;
    }

    @Override
    public void execute(VirtualFrame frame) {
        if (counting && runs++ >= hot.threshold()) {
            CompilerDirectives.transferToInterpreterAndInvalidate();
            counting = false;
            CompiledLoop loop = tried.getAndSet(true) ? null : compiler.get();
            if (loop != null) {
                replace(loop, "the loop is bytecode from its next iteration on");
            }
        }
        header.execute(frame);
    }

    @Override
    public LLVMStatementNode[] getStatements() {
        return header.getStatements();
    }

    @Override
    public LLVMControlFlowNode getTerminatingInstruction() {
        return header.getTerminatingInstruction();
    }

    @Override
    public double getBranchProbability(int successor) {
        return header.getBranchProbability(successor);
    }

    @Override
    public void enterSuccessor(int successor) {
        header.enterSuccessor(successor);
    }
}
