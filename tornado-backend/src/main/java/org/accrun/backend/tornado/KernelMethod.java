package org.accrun.backend.tornado;

import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.emit.c.EntryParts;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** A kernel as the one static method that TornadoVM compiles. It takes nothing, and reads its parameters through calls. */
final class KernelMethod {
    static final ClassDesc CLASS = ClassDesc.of("Region");
    static final String INTRINSIC = "intrinsic";
    private static final String NAME = "region";

    /** C compilers refuse a few hundred open braces. */
    private static final int DEEPEST = 48;

    private final CodeBuilder code;
    private final Intrinsics intrinsics;
    private final OperationCode operations;
    private final Map<Var, Integer> reads;
    private final Names names;
    private int depth;

    private KernelMethod(CodeBuilder code, Intrinsics intrinsics, List<Stmt> body, Names names) {
        this.names = names;
        this.code = code;
        this.intrinsics = intrinsics;
        this.operations = new OperationCode(code, intrinsics);
        this.reads = Stmts.readCounts(body);
    }

    static byte[] classFile(Kernel kernel, Intrinsics intrinsics) {
        if (!kernel.functions().isEmpty()) {
            throw new Untranslatable("it calls functions");
        }
        Stream<Var> parameters = kernel.parameters().stream().map(Kernel.Parameter::variable);
        Names names = Names.after(kernel.body(), parameters.toList());
        List<Stmt> body = SingleExits.of(kernel.body(), names.variable("jump", Type.I32));
        int flags = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC;
        try {
            // Widening a jump would run the builder again, and add each intrinsic twice.
            return ClassFile.of(ClassFile.ShortJumpsOption.FAIL_ON_SHORT_JUMPS).build(CLASS, type -> {
                Set<MethodTypeDesc> called = new LinkedHashSet<>();
                type.withMethodBody(NAME, MTD_void, flags, code -> {
                    KernelMethod method = new KernelMethod(code, intrinsics, body, names);
                    method.entry(kernel, body);
                    called.addAll(method.operations.signatures());
                });
                called.forEach(
                        signature -> type.withMethod(INTRINSIC, signature, flags | ClassFile.ACC_NATIVE, _ -> {}));
            });
        } catch (IllegalArgumentException tooLong) {
            throw new Untranslatable("it does not fit one method: " + tooLong.getMessage());
        }
    }

    /** Each kernel has a class loader of its own. */
    static Method load(byte[] classFile, ClassLoader sdk) {
        Class<?> region = new ClassLoader(sdk) {
            Class<?> define() {
                return defineClass(CLASS.displayName(), classFile, 0, classFile.length);
            }
        }.define();
        return Stream.of(region.getDeclaredMethods())
                .filter(method -> method.getName().equals(NAME))
                .findFirst()
                .orElseThrow();
    }

    private void entry(Kernel kernel, List<Stmt> body) {
        List<Var> parameters =
                kernel.parameters().stream().map(Kernel.Parameter::variable).toList();
        for (Var variable : numbers(Trees.variables(body))) {
            if (parameters.contains(variable)) {
                operations.call(intrinsics.read(variable));
                operations.store(variable);
            } else {
                assign(variable, new Expr.Const(variable.type(), 0));
            }
        }
        // TornadoVM wants a table of the variables, though it reads only the parameters from it.
        code.localVariable(0, "unused", ConstantDescs.CD_int, code.newBoundLabel(), code.endLabel());
        emit(body);
        code.return_();
    }

    private static List<Var> numbers(Set<Var> variables) {
        return variables.stream()
                .filter(variable -> !variable.type().isPointer())
                .toList();
    }

    private void emit(List<Stmt> body) {
        int next = 0;
        while (next < body.size()) {
            List<Stmt> run = intrinsics.wideRunAt(body, next);
            if (run.isEmpty()) {
                emit(body.get(next++));
            } else {
                wideAccess(run);
                next += run.size();
            }
        }
    }

    private void wideAccess(List<Stmt> run) {
        operations.call(intrinsics.access(run));
        for (int i = 0; i < run.size(); i++) {
            if (run.get(i) instanceof Stmt.Assign(Var target, Expr _)) {
                operations.call(intrinsics.lane(i, target.type()));
                operations.store(target);
            }
        }
    }

    private void emit(Stmt stmt) {
        switch (stmt) {
            case Stmt.Assign s when !s.target().type().isPointer() -> assign(s.target(), s.value());
            case Stmt.If s -> branch(s);
            case Stmt.For s -> {
                // The test of a loop may hold no call.
                Var end = names.like(s.index());
                assign(end, s.to());
                assign(s.index(), s.from());
                Stmt advance = new Stmt.Assign(s.index(), new Expr.Binary(BinaryOp.ADD, s.index(), s.step(), true));
                loop(s, new Expr.Compare(CompareOp.SLT, s.index(), end), Stmts.concat(s.body(), List.of(advance)));
            }
            case Stmt.Loop s ->
                loop(
                        s,
                        Exprs.not(((Stmt.If) s.body().getFirst()).condition()),
                        s.body().subList(1, s.body().size()));
            default -> {
                Var target = Trees.target(stmt);
                Intrinsics.Call call = intrinsics.perform(stmt, target != null && reads.containsKey(target));
                operations.call(call);
                if (target != null && call.result() != null) {
                    operations.store(target);
                }
            }
        }
    }

    private void assign(Var target, Expr value) {
        operations.push(value);
        operations.store(target);
    }

    private void branch(Stmt.If branch) {
        Label otherwise = code.newLabel();
        Label end = code.newLabel();
        operations.jumpUnless(branch.condition(), otherwise);
        nested("", () -> emit(branch.then()));
        code.goto_(end).labelBinding(otherwise);
        nested("", () -> emit(branch.otherwise()));
        code.labelBinding(end);
        operations.call(intrinsics.mark());
    }

    /**
     * The values that go round are meant to move on all at once, and TornadoVM assigns one after another. So each is copied
     * first, which also leaves unrolling to the device's compiler.
     */
    private void loop(Stmt loop, Expr condition, List<Stmt> body) {
        Set<Var> carried = new LinkedHashSet<>(Trees.assigned(body));
        Map<Var, Integer> inside = Stmts.readCounts(List.of(loop));
        Set<Var> readOutside = new HashSet<>(carried);
        readOutside.removeIf(variable -> Objects.equals(reads.get(variable), inside.get(variable)));
        Set<Var> live = Liveness.inputs(List.of(loop), readOutside);
        carried.removeIf(variable -> !live.contains(variable) && !variable.equals(Trees.target(loop)));
        Label top = code.newBoundLabel();
        Label end = code.newLabel();
        operations.jumpUnless(condition, end);
        nested(loop instanceof Stmt.For counted ? EntryParts.pragma(counted).orElse("") : "", () -> {
            emit(body);
            for (Var variable : numbers(carried)) {
                operations.call(intrinsics.copy(variable));
                operations.store(variable);
            }
        });
        code.goto_(top).labelBinding(end);
        operations.call(intrinsics.mark());
    }

    private void nested(String pragma, Runnable body) {
        if (++depth > DEEPEST) {
            throw new Untranslatable("it is nested too deeply");
        }
        operations.call(intrinsics.open(pragma));
        body.run();
        intrinsics.close();
        depth--;
    }
}
