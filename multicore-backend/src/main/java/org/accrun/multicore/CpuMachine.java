package org.accrun.multicore;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.accrun.compiler.emit.jvm.JvmTypes;
import org.accrun.compiler.emit.jvm.Machine;
import org.accrun.compiler.emit.jvm.ValueEmitter;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * How bytecode reaches a CPU's memory and threads. The context is one {@code long[]} for each group, laid out by the constants
 * here.
 */
final class CpuMachine implements Machine {
    static final int GROUP_INDEX = 0;
    static final int GROUP_COUNT = 1;
    /** The work that marked loops are still to do before they use vectors. */
    static final int WARM_UP = 2;
    /** The address of the group's arrays, which lie one after another. */
    static final int ARRAYS = 3;
    /** The reductions of the last call of a vector loop. */
    static final int RESULTS = 4;

    static final int ARGUMENTS = RESULTS + VectorPlan.MAX_REDUCTIONS;

    /** A function that takes an amount of work, and tells whether the warm-up is over. */
    static final String SPEND = "cpu:spend";
    /** A function that takes an index into the context, and gives the value there. */
    static final String RECALL = "cpu:recall";

    static final String UNSAFE_HOLDER = "UnsafeHolder";

    private static final List<ClassDesc> CONTEXT = List.of(CD_long.arrayType());
    private static final ClassDesc UNSAFE = ClassDesc.of("jdk.internal.misc.Unsafe");
    private static final ClassDesc SEGMENT = JvmTypes.describe(MemorySegment.class);
    private static final ClassDesc ATOMICS = JvmTypes.describe(Atomics.class);
    private static final ClassDesc TYPE = JvmTypes.describe(Type.class);

    private final boolean unchecked;

    private final Map<Var, Long> arrayOffsets = new HashMap<>();
    private long arrayBytes;

    CpuMachine(boolean unchecked, List<Kernel.Array> arrays) {
        this.unchecked = unchecked;
        for (Kernel.Array array : arrays) {
            arrayOffsets.put(array.pointer(), arrayBytes);
            arrayBytes += (array.bytes() + 15) & -16;
        }
    }

    long arrayBytes() {
        return arrayBytes;
    }

    @Override
    public void array(ValueEmitter values, Kernel.Array array) {
        recall(values.code(), ARRAYS, Type.I64);
        long offset = Objects.requireNonNull(arrayOffsets.get(array.pointer()));
        values.code().loadConstant(offset).ladd();
    }

    /** The class that holds the JDK's Unsafe in a constant, which source code could not name. */
    static byte[] unsafeHolder() {
        ClassDesc holder = ClassDesc.of(UNSAFE_HOLDER);
        return ClassFile.of()
                .build(
                        holder,
                        builder -> builder.withField("UNSAFE", UNSAFE, ClassFile.ACC_STATIC | ClassFile.ACC_FINAL)
                                .withMethodBody(
                                        ConstantDescs.CLASS_INIT_NAME,
                                        ConstantDescs.MTD_void,
                                        ClassFile.ACC_STATIC,
                                        code -> code.invokestatic(UNSAFE, "getUnsafe", MethodTypeDesc.of(UNSAFE))
                                                .putstatic(holder, "UNSAFE", UNSAFE)
                                                .return_()));
    }

    @Override
    public List<ClassDesc> context() {
        return CONTEXT;
    }

    @Override
    public void parameter(ValueEmitter values, int index, Type type) {
        recall(values.code(), ARGUMENTS + index, type);
    }

    private static void recall(CodeBuilder code, int index, Type type) {
        JvmTypes.fromBits(code.aload(0).loadConstant(index).laload(), type);
    }

    @Override
    public void query(ValueEmitter values, Expr.Question question) {
        switch (question) {
            case THREAD_INDEX -> values.code().iconst_0();
            case GROUP_INDEX -> recall(values.code(), GROUP_INDEX, Type.I32);
            case GROUP_COUNT -> recall(values.code(), GROUP_COUNT, Type.I32);
            case DEVICE_TYPE -> throw new IllegalArgumentException("a kernel asks for the device's type");
        }
    }

    @Override
    public void load(ValueEmitter values, Expr.Load load) {
        access(values, load.type(), load.address(), null);
    }

    @Override
    public void store(ValueEmitter values, Stmt.Store store) {
        access(values, store.value().type(), store.address(), store.value());
    }

    private void access(ValueEmitter values, Type type, Expr address, @Nullable Expr stored) {
        TypeKind kind = JvmTypes.stored(type);
        String name = JvmTypes.title(type);
        ClassDesc first = unchecked ? CD_Object : ClassDesc.of("java.lang.foreign.ValueLayout$Of" + name);
        CodeBuilder code = values.code();
        if (unchecked) {
            pushUnsafe(code);
        } else {
            pushAddressSpace(code);
            code.getstatic(
                    JvmTypes.describe(ValueLayout.class),
                    "JAVA_" + kind + (type == Type.I8 ? "" : "_UNALIGNED"),
                    first);
        }
        values.push(address);
        MethodTypeDesc signature = MethodTypeDesc.of(kind.upperBound(), first, CD_long);
        if (stored != null) {
            values.push(stored);
            signature = MethodTypeDesc.of(CD_void, first, CD_long, kind.upperBound());
        }
        if (unchecked) {
            code.invokevirtual(UNSAFE, (stored == null ? "get" : "put") + name, signature);
        } else {
            code.invokeinterface(SEGMENT, stored == null ? "get" : "set", signature);
        }
    }

    /** Pushes the receiver, and the null object that makes an offset an address. */
    private static void pushUnsafe(CodeBuilder code) {
        code.getstatic(ClassDesc.of(UNSAFE_HOLDER), "UNSAFE", UNSAFE).aconst_null();
    }

    static void pushAddressSpace(CodeBuilder code) {
        code.getstatic(JvmTypes.describe(AddressSpace.class), "ALL", SEGMENT);
    }

    @Override
    public void atomic(ValueEmitter values, Stmt.Atomic atomic) {
        Type type = atomic.operand().type();
        if (unchecked && atomic.op() == AtomicOp.ADD && (type == Type.I32 || type == Type.I64)) {
            pushUnsafe(values.code());
            Trees.expressions(atomic).forEach(values::push);
            values.code()
                    .invokevirtual(
                            UNSAFE,
                            "getAndAdd" + JvmTypes.title(type),
                            JvmTypes.signature(type, List.of(CD_Object), Trees.expressions(atomic)));
            return;
        }
        ClassDesc op = JvmTypes.describe(AtomicOp.class);
        values.code().getstatic(op, atomic.op().name(), op);
        onBits(values, type, "update", MethodTypeDesc.of(CD_long, op, TYPE, CD_long, CD_long), atomic);
    }

    @Override
    public void compareExchange(ValueEmitter values, Stmt.CompareExchange exchange) {
        onBits(
                values,
                exchange.expected().type(),
                "compareExchange",
                MethodTypeDesc.of(CD_long, TYPE, CD_long, CD_long, CD_long),
                exchange);
    }

    private static void onBits(ValueEmitter values, Type type, String name, MethodTypeDesc signature, Stmt stmt) {
        CodeBuilder code = values.code().getstatic(TYPE, type.name(), TYPE);
        for (Expr operand : Trees.expressions(stmt)) {
            values.push(operand);
            JvmTypes.toBits(code, operand.type());
        }
        JvmTypes.fromBits(code.invokestatic(ATOMICS, name, signature), type);
    }

    /** Any function other than the two above is a vector loop, in a class of its name. */
    @Override
    public void call(ValueEmitter values, String name, Stmt.Call call) {
        switch (name) {
            case SPEND ->
                values.invokeInContext(JvmTypes.describe(JvmKernel.class), "spend", Type.BOOL, call.arguments());
            case RECALL ->
                recall(
                        values.code(),
                        (int) ((Expr.Const) call.arguments().getFirst()).bits(),
                        Objects.requireNonNull(call.result()).type());
            default -> values.invokeInContext(ClassDesc.of(name), VectorLoop.METHOD, null, call.arguments());
        }
    }
}
