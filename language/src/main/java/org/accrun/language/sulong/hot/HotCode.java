package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.parser.model.blocks.InstructionBlock;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.LLVMFunction;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.nodes.base.LLVMBasicBlockNode;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.accrun.language.bytecode.FlowGraph;
import org.accrun.language.bytecode.HotMethods;
import org.accrun.language.bytecode.Routine;
import org.accrun.language.sulong.access.Errno;
import org.accrun.language.sulong.access.PrivateField;
import org.accrun.runtime.execution.EntryPoint;
import org.jspecify.annotations.Nullable;

/** Has one context's functions and loops count their runs, and gives them their bytecode. */
public final class HotCode {
    /** How often the interpreter runs a loop's body or a function first. Tests set it to 0, which compiles all that can be. */
    private static final int THRESHOLD = Integer.getInteger("accrun.hostThreshold", 2000);

    /** The same in a program that keeps a device busy, where the interpreter takes longer over a step than the device. */
    private static final int HURRIED_THRESHOLD = 8;

    private static final int HURRYING_LAUNCHES = 4;

    private final Linkage linkage;
    private @Nullable HotMethods methods;
    private int threshold = THRESHOLD;
    private int launches;

    public HotCode(LLVMContext context, Errno errno) {
        linkage = new Linkage(context, errno, new ConcurrentHashMap<>());
    }

    /** The entry point, which counts the regions that run on a device if it launches them. Threads may race for the count. */
    public EntryPoint counting(EntryPoint entry) {
        EntryPoint.Body body = entry.body();
        return !entry.name().equals("__accrun_launch")
                ? entry
                : new EntryPoint(entry.name(), entry.signature(), (a, b, c, d, e, f) -> {
                    long inPlace = body.call(a, b, c, d, e, f);
                    if (launches < HURRYING_LAUNCHES && inPlace == 0 && ++launches == HURRYING_LAUNCHES) {
                        threshold = Math.min(THRESHOLD, HURRIED_THRESHOLD);
                    }
                    return inPlace;
                });
    }

    int threshold() {
        return threshold;
    }

    /** Has the loops among {@code blocks} count, before {@code maker} builds the function of them, and then the function. */
    public RootNode watch(
            LLVMFunction symbol,
            Object converter,
            LLVMBasicBlockNode[] blocks,
            int exceptionSlot,
            Supplier<RootNode> maker) {
        SulongFunction function = new SulongFunction(symbol, converter);
        List<List<Integer>> successors = new ArrayList<>();
        for (InstructionBlock block : function.blocks) {
            successors.add(SulongFunction.successors(block));
        }
        FlowGraph graph = new FlowGraph(successors);
        LLVMBasicBlockNode[] originals = blocks.clone();
        for (int i = 0; i < successors.size(); i++) {
            int header = i;
            if (graph.isHeader(header)) {
                blocks[header] = new CountedLoop(
                        blocks[header], this, () -> compileLoop(function, header, originals, exceptionSlot));
            }
        }
        RootNode root = maker.get();
        PrivateField.FUNCTION_BODY.write(
                root, new CountedFunction((LLVMExpressionNode) PrivateField.FUNCTION_BODY.read(root), function, this));
        linkage.functions().put(root, function);
        return root;
    }

    /** A short run needs none of its classes. */
    private synchronized HotMethods methods() {
        if (methods == null) {
            methods = new HotMethods(linkage);
        }
        return methods;
    }

    /** Gives null if it was declined. */
    @Nullable
    MethodHandle compileFunction(SulongFunction function) {
        return linkage.routine(function) instanceof Routine routine ? methods().function(routine) : null;
    }

    private @Nullable CompiledLoop compileLoop(
            SulongFunction function, int header, LLVMBasicBlockNode[] blocks, int exceptionSlot) {
        return linkage.routine(function) instanceof Routine routine
                        && methods().loop(routine, header) instanceof HotMethods.Loop loop
                        && CompiledLoop.canRun(function, loop)
                ? new CompiledLoop(function, loop, header, blocks, exceptionSlot)
                : null;
    }
}
