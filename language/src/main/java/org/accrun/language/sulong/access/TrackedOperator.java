package org.accrun.language.sulong.access;

import com.oracle.truffle.api.RootCallTarget;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.DirectCallNode;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.runtime.LLVMFunctionCode;
import com.oracle.truffle.llvm.runtime.LLVMLanguage;

/** {@code new} or {@code delete}, with a call of the runtime after it, or before it. The first argument of each is Sulong's stack. */
public final class TrackedOperator extends RootNode {
    private final boolean allocates;

    @Child
    private DirectCallNode operator;

    @Child
    private DirectCallNode notice;

    public TrackedOperator(LLVMLanguage language, DirectCallNode operator, LLVMFunctionCode notice, boolean allocates) {
        super(language);
        this.allocates = allocates;
        this.operator = operator;
        this.notice = DirectCallNode.create(notice.getLLVMIRFunctionSlowPath());
    }

    public boolean allocates() {
        return allocates;
    }

    public RootNode operator() {
        return ((RootCallTarget) operator.getCallTarget()).getRootNode();
    }

    public RootNode notice() {
        return ((RootCallTarget) notice.getCallTarget()).getRootNode();
    }

    @Override
    public Object execute(VirtualFrame frame) {
        Object[] arguments = frame.getArguments();
        if (!allocates) {
            notice.call(arguments[0], arguments[1]);
        }
        Object result = operator.call(arguments[0], arguments[1]);
        if (allocates) {
            notice.call(arguments[0], result, arguments[1]);
        }
        return result;
    }
}
