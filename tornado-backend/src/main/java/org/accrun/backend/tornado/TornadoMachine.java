package org.accrun.backend.tornado;

import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.accrun.compiler.emit.jvm.JvmTypes;
import org.accrun.compiler.emit.jvm.Machine;
import org.accrun.compiler.emit.jvm.ValueEmitter;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Memory and threads as TornadoVM's compiler recognises them. The heap is a {@code TornadoMemorySegment}, and a pointer
 * is held as its distance from its {@linkplain Roots root}.
 */
final class TornadoMachine implements Machine {
    private static final ClassDesc CONTEXT = Sdk.describe("api.KernelContext");
    private static final ClassDesc SEGMENT = Sdk.describe("api.types.arrays.TornadoMemorySegment");
    static final ClassDesc TORNADO_MATH = Sdk.describe("api.math.TornadoMath");
    private static final int CONTEXT_SLOT = 0;
    private static final int HEAP_SLOT = 1;
    private static final int GROUP_COUNT_SLOT = 2;
    private static final int FIRST_PARAMETER = 3;

    private final List<Var> parameters;
    private final Roots roots;
    private final Map<Var, Integer> arraySlots = new HashMap<>();

    TornadoMachine(Kernel kernel, Roots roots) {
        this.parameters =
                kernel.parameters().stream().map(Kernel.Parameter::variable).toList();
        this.roots = roots;
    }

    /** The thread, the heap, the number of groups, and the kernel's parameters, with pointers as offsets in the heap. */
    @Override
    public List<ClassDesc> context() {
        return JvmTypes.signature(null, List.of(CONTEXT, SEGMENT, CD_int), parameters)
                .parameterList();
    }

    @Override
    public void parameter(ValueEmitter values, int index, Type type) {
        if (type == Type.PTR) {
            values.code().lconst_0();
        } else {
            values.code().loadLocal(JvmTypes.kind(type), values.code().parameterSlot(FIRST_PARAMETER + index));
        }
    }

    @Override
    public void array(ValueEmitter values, Kernel.Array array) {
        CodeBuilder code = values.code();
        roots.element(array.pointer()).ifPresent(element -> {
            int slot = code.allocateLocal(TypeKind.REFERENCE);
            MethodTypeDesc type = MethodTypeDesc.of(JvmTypes.descriptor(element).arrayType(), CD_int);
            code.aload(CONTEXT_SLOT).loadConstant(Math.ceilDiv(array.bytes(), element.bytes()));
            code.invokevirtual(CONTEXT, "allocate" + javaName(element) + "LocalArray", type)
                    .astore(slot);
            arraySlots.put(array.pointer(), slot);
        });
        code.lconst_0();
    }

    @Override
    public void load(ValueEmitter values, Expr.Load load) {
        Type type = load.type();
        Var root = pushElement(values, load.address(), type);
        if (root.type() == Type.GROUP_PTR) {
            values.code().arrayLoad(JvmTypes.kind(type));
        } else {
            pushStart(values.code(), root, type);
            MethodTypeDesc getter = MethodTypeDesc.of(JvmTypes.descriptor(type), CD_int, CD_int);
            values.code().invokevirtual(SEGMENT, "get" + javaName(type) + "AtIndex", getter);
        }
    }

    @Override
    public void store(ValueEmitter values, Stmt.Store store) {
        Type type = store.value().type();
        Var root = pushElement(values, store.address(), type);
        values.push(store.value());
        if (root.type() == Type.GROUP_PTR) {
            values.code().arrayStore(JvmTypes.kind(type));
        } else {
            pushStart(values.code(), root, type);
            MethodTypeDesc setter = MethodTypeDesc.of(CD_void, CD_int, JvmTypes.descriptor(type), CD_int);
            values.code().invokevirtual(SEGMENT, "setAtIndex", setter);
        }
    }

    /** Pushes the heap or the array, and the number of elements from the root, which it returns. */
    private Var pushElement(ValueEmitter values, Expr address, Type type) {
        Var root = roots.rootOf(address);
        values.code().aload(arraySlots.getOrDefault(root, HEAP_SLOT));
        Expr distance =
                address instanceof Expr.Offset offset && offset.pointer().equals(root) ? offset.bytes() : address;
        values.push(inElements(distance, type.bytes()));
        values.code().l2i();
        return root;
    }

    /** Undoes the usual multiplication, which saves the device from doing it and undoing it. */
    private static Expr inElements(Expr bytes, int size) {
        if (bytes instanceof Expr.Binary product
                && product.op() == BinaryOp.MUL
                && product.right() instanceof Expr.Const factor
                && factor.bits() % size == 0) {
            return new Expr.Binary(BinaryOp.MUL, product.left(), new Expr.Const(Type.I64, factor.bits() / size));
        }
        Expr shift = new Expr.Const(Type.I64, Integer.numberOfTrailingZeros(size));
        return new Expr.Binary(BinaryOp.ASHR, Type.I64, bytes, shift, false);
    }

    /** TornadoVM adds the two ints as longs. */
    private void pushStart(CodeBuilder code, Var root, Type type) {
        code.lload(code.parameterSlot(FIRST_PARAMETER + parameters.indexOf(root)));
        code.loadConstant(Integer.numberOfTrailingZeros(type.bytes())).lshr().l2i();
    }

    private static String javaName(Type type) {
        String keyword = JvmTypes.descriptor(type).displayName();
        return Character.toUpperCase(keyword.charAt(0)) + keyword.substring(1);
    }

    @Override
    public void query(ValueEmitter values, Expr.Question question) {
        if (question == Expr.Question.GROUP_COUNT) {
            values.code().iload(GROUP_COUNT_SLOT);
        } else {
            String field = question == Expr.Question.THREAD_INDEX ? "localIdx" : "groupIdx";
            values.code().aload(CONTEXT_SLOT).getfield(CONTEXT, field, CD_Integer);
            values.code().invokevirtual(CD_Integer, "intValue", MethodTypeDesc.of(CD_int));
        }
    }

    /** TornadoVM's barriers each order one kind of memory. */
    @Override
    public void cooperate(ValueEmitter values, Stmt barrier) {
        for (String kind : List.of("localBarrier", "globalBarrier")) {
            values.code().aload(CONTEXT_SLOT).invokevirtual(CONTEXT, kind, MethodTypeDesc.of(CD_void));
        }
    }

    @Override
    public void apply(ValueEmitter values, Expr.Apply apply) {
        switch (apply.function()) {
            case FNEG, FABS -> Machine.super.apply(values, apply);
            default ->
                values.invoke(
                        TORNADO_MATH, apply.function().name().toLowerCase(Locale.ROOT), apply.type(), apply.operands());
        }
    }

    @Override
    public void atomic(ValueEmitter values, Stmt.Atomic atomic) {
        throw new IllegalArgumentException("atomics go as text");
    }

    @Override
    public void compareExchange(ValueEmitter values, Stmt.CompareExchange exchange) {
        throw new IllegalArgumentException("atomics go as text");
    }
}
