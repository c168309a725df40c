package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.TruffleLogger;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.parser.LazyToTruffleConverterImpl;
import com.oracle.truffle.llvm.parser.model.blocks.InstructionBlock;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.LLVMFunction;
import com.oracle.truffle.llvm.runtime.debug.scope.LLVMSourceLocation;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.nodes.base.LLVMBasicBlockNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMCallNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMFunctionStartNode;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import com.oracle.truffle.llvm.runtime.types.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.logging.Level;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.language.sulong.CallSites;
import org.accrun.language.sulong.Errno;
import org.accrun.language.sulong.PrivateField;
import org.accrun.language.sulong.hot.GeneratedClasses.Recipe;
import org.accrun.runtime.EntryPoint;
import org.jspecify.annotations.Nullable;

/** One context's bytecode. */
public final class HotCode {
    /** How often the interpreter runs a loop's body or a function first. Tests set it to 0, which compiles all that can be. */
    private static final int THRESHOLD = Integer.getInteger("accrun.hostThreshold", 2000);

    /** The same in a program that keeps a device busy, where the interpreter takes longer over a step than the device. */
    private static final int HURRIED_THRESHOLD = 8;

    private static final int HURRYING_LAUNCHES = 4;

    private static final TruffleLogger LOG = TruffleLogger.getLogger("openacc", "host");
    private static final MethodTypeDesc BOXED =
            Signature.BOXED.describeConstable().orElseThrow();

    /** A loop's method, as {@link UnitWriter} describes it. */
    record Loop(MethodHandle method, Unit unit, List<UnitWriter.Exit> exits) {}

    private final Map<RootNode, SulongFunction> functions = new ConcurrentHashMap<>();
    private final GeneratedClasses classes = new GeneratedClasses();
    private final Callees callees;
    private int threshold = THRESHOLD;
    private int launches;

    public HotCode(LLVMContext context, Errno errno) {
        callees = new Callees(context, classes, functions, new NativeCalls(errno));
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
            LazyToTruffleConverterImpl converter,
            LLVMBasicBlockNode[] blocks,
            int exceptionSlot,
            Supplier<RootNode> maker) {
        SulongFunction function = SulongFunction.of(symbol, converter);
        FlowGraph graph = new FlowGraph(function.blocks());
        LLVMBasicBlockNode[] originals = blocks.clone();
        for (InstructionBlock block : function.blocks()) {
            if (graph.isHeader(block)) {
                int index = block.getBlockIndex();
                blocks[index] = new CountedLoop(blocks[index], this, () -> {
                    Loop loop = compileLoop(function, graph, block);
                    return loop == null ? null : new CompiledLoop(loop, originals, exceptionSlot);
                });
            }
        }
        RootNode root = maker.get();
        LLVMExpressionNode body = (LLVMExpressionNode) PrivateField.read(LLVMFunctionStartNode.class, "node", root);
        PrivateField.write(LLVMFunctionStartNode.class, "node", root, new CountedFunction(body, function, this));
        functions.put(root, function);
        return root;
    }

    /** Where in the user's source a frame of a Java stack trace is, if it is of generated code and knows. */
    public static @Nullable Position position(StackTraceElement frame) {
        if (!isGenerated(frame)
                || frame.getFileName() == null
                || frame.getFileName().isEmpty()) {
            return null;
        }
        String[] parts = frame.getFileName().split(":", 3);
        return new Position(parts[2], Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
    }

    public static boolean isGenerated(StackTraceElement frame) {
        return frame.getClassName().startsWith(GeneratedClasses.PACKAGE);
    }

    /** The name of a generated class's file, from which {@link #position} reads the location again. */
    static String place(SulongFunction function, @Nullable LLVMSourceLocation location) {
        Position position = function.source().isInternal() ? null : CallSites.usersOwn(location);
        return position == null
                ? ""
                : String.join(":", String.valueOf(position.line()), String.valueOf(position.column()), position.file());
    }

    /** Without {@code declined}, the unit has become bytecode. */
    static void log(String unit, SulongFunction function, @Nullable Declined declined) {
        if (LOG.isLoggable(Level.FINE)) {
            LOG.fine(unit + " " + function.symbol().getName()
                    + (declined == null ? " is bytecode" : " stays with Sulong: " + declined.getMessage()));
        }
    }

    /** Gives null if it was declined. The method's array holds Sulong's arguments. */
    @Nullable
    MethodHandle compileFunction(SulongFunction function) {
        Callees.Method method = callees.compiled(function);
        if (method == null) {
            return null;
        }
        Type result = function.symbol().getType().getReturnType();
        Signature type = Signature.of(result, function.parameters());
        return boxed(function, "", (code, owner) -> {
            int first = LLVMCallNode.USER_ARGUMENT_OFFSET;
            Memory memory = new Memory(code, owner);
            if (result instanceof StructureType) {
                memory.begin();
                first++;
            }
            code.aload(UnitWriter.STACK).lload(UnitWriter.STACK_POINTER);
            for (int i = 0; i < type.parameters().size(); i++) {
                type.parameters().get(i).unbox(argument(code, first + i));
            }
            method.invoke(code);
            if (result instanceof StructureType) {
                Scalar.POINTER.unbox(argument(code, first - 1));
                code.loadConstant(function.size(result));
                memory.copy();
                argument(code, first - 1);
            } else if (type.result() == null) {
                Scalar.POINTER.box(code.lconst_0());
            } else {
                type.result().box(code);
            }
            code.areturn();
        });
    }

    private static CodeBuilder argument(CodeBuilder code, int index) {
        return code.aload(UnitWriter.FIRST_PARAMETER).loadConstant(index).aaload();
    }

    private @Nullable Loop compileLoop(SulongFunction function, FlowGraph graph, InstructionBlock header) {
        try {
            if (function.symbol().getType().isVarargs()) {
                throw new Declined("variable arguments");
            }
            Unit unit = new Unit(function, graph, graph.loop(header));
            List<UnitWriter.Exit> exits = new ArrayList<>();
            MethodHandle method = boxed(
                    function,
                    place(function, function.location()),
                    (code, owner) -> exits.addAll(new UnitWriter(code, owner, unit, callees).write()));
            log("a loop of", function, null);
            return new Loop(method, unit, exits);
        } catch (Declined declined) {
            log("a loop of", function, declined);
            return null;
        }
    }

    private MethodHandle boxed(SulongFunction function, String place, BiConsumer<CodeBuilder, ClassDesc> body) {
        ClassDesc owner = classes.promise(function.symbol().getName(), () -> new Recipe(BOXED, place, null, body));
        return classes.handle(owner, Signature.BOXED);
    }

    /** Runs a method of the type {@link Signature#BOXED}. */
    @TruffleBoundary(transferToInterpreterOnException = false)
    static Object run(MethodHandle method, LLVMStack stack, Object[] values) {
        long stackPointer = stack.getStackPointer();
        try {
            return (Object) method.invokeExact(stack, stackPointer, values);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new IllegalStateException(checked);
        } finally {
            stack.setStackPointer(stackPointer);
        }
    }
}
