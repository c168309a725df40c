package org.accrun.language.sulong;

import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import java.util.List;

/** Makes room for a local array that is larger than Sulong allows, in parts that lie one below the other. */
final class LargeLocalNode extends LLVMExpressionNode {
    /** A multiple of any alignment. */
    static final long PART_BYTES = 1L << 30;

    @Children
    private final LLVMExpressionNode[] parts;

    LargeLocalNode(List<LLVMExpressionNode> parts) {
        this.parts = parts.toArray(LLVMExpressionNode[]::new);
    }

    @Override
    @ExplodeLoop
    public Object executeGeneric(VirtualFrame frame) {
        for (int i = 0; i < parts.length - 1; i++) {
            parts[i].executeGeneric(frame);
        }
        return parts[parts.length - 1].executeGeneric(frame);
    }
}
