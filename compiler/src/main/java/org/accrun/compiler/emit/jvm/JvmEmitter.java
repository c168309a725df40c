package org.accrun.compiler.emit.jvm;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Turns a kernel into classes of static methods: its entry, its functions, and the pieces of those that are too long. */
public final class JvmEmitter {
    /** The JVM allows 255, and a long takes two. */
    private static final int MAX_PARAMETERS = 120;
    /** Few enough that their constants fit one class. */
    private static final int METHODS_PER_CLASS = 8;

    private record Method(ClassDesc owner, String name, MethodTypeDesc type) {}

    private final Machine machine;
    private final String className;
    private final Map<String, Method> functions = new HashMap<>();
    private final IdentityHashMap<MethodCuts.Piece, Method> pieces = new IdentityHashMap<>();
    private final Map<ClassDesc, List<Consumer<ClassBuilder>>> classes = new LinkedHashMap<>();
    private int methodCount;

    private JvmEmitter(Machine machine, String className) {
        this.machine = machine;
        this.className = className;
    }

    /**
     * Returns classes by their binary names. The one called {@code className} has a public static method named like the
     * kernel, which takes the machine's context and runs one thread.
     */
    public static Map<String, byte[]> emit(Kernel kernel, Machine machine, String className) {
        return new JvmEmitter(machine, className).classes(kernel);
    }

    private Map<String, byte[]> classes(Kernel kernel) {
        Method entry = method(kernel.name(), JvmTypes.signature(null, machine.context(), List.of()));
        kernel.functions().forEach(this::declare);
        Map<Var, Consumer<ValueEmitter>> inputs = new LinkedHashMap<>();
        for (Kernel.Parameter parameter : kernel.parameters()) {
            int index = inputs.size();
            inputs.put(
                    parameter.variable(),
                    values -> machine.parameter(
                            values, index, parameter.variable().type()));
        }
        kernel.arrays().forEach(array -> inputs.put(array.pointer(), values -> machine.array(values, array)));
        define(
                entry,
                new Function(kernel.name(), kernel.name(), kernel.position(), List.of(), null, kernel.body()),
                inputs);
        for (Function function : kernel.functions()) {
            define(Objects.requireNonNull(functions.get(function.name())), function, Map.of());
        }
        Map<String, byte[]> bytes = new LinkedHashMap<>();
        classes.forEach((owner, methods) -> bytes.put(
                owner.packageName().isEmpty() ? owner.displayName() : owner.packageName() + "." + owner.displayName(),
                ClassFile.of().build(owner, builder -> methods.forEach(method -> method.accept(builder)))));
        return bytes;
    }

    private void declare(Function function) {
        if (function.parameters().size() > MAX_PARAMETERS) {
            throw Failure.program(
                    function.position(),
                    "'" + function.sourceName() + "' uses more than " + MAX_PARAMETERS
                            + " parameters and globals, which is too many for this device; gather them in a struct");
        }
        functions.put(
                function.name(),
                method(
                        "function$" + methodCount,
                        JvmTypes.signature(function.result(), machine.context(), function.parameters())));
    }

    private Method method(String name, MethodTypeDesc type) {
        int part = methodCount++ / METHODS_PER_CLASS;
        return new Method(ClassDesc.of(part == 0 ? className : className + "$" + part), name, type);
    }

    private void add(Method method, Consumer<CodeBuilder> body) {
        classes.computeIfAbsent(method.owner(), _ -> new ArrayList<>())
                .add(builder -> builder.withMethodBody(
                        method.name(), method.type(), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC, body));
    }

    /** @param inputs variables other than the method's parameters that start with a value, and what pushes it */
    private void define(Method method, Function function, Map<Var, Consumer<ValueEmitter>> inputs) {
        MethodCuts outline = new MethodCuts(
                function.body(),
                Stream.concat(function.parameters().stream(), inputs.keySet().stream())
                        .toList(),
                function.result());
        outline.pieces().forEach(piece -> define(piece, outline));
        add(method, code -> {
            ValueEmitter values = new ValueEmitter(code, machine, function.parameters());
            if (!outline.pieces().isEmpty()) {
                int slot = code.allocateLocal(TypeKind.REFERENCE);
                code.loadConstant(outline.shared().size())
                        .newarray(TypeKind.LONG)
                        .astore(slot);
                values.share(outline.shared(), slot);
                shareParameters(values, function.parameters());
            }
            inputs.forEach((variable, input) -> {
                values.declare(variable);
                values.assign(variable, () -> input.accept(values));
            });
            body(values, outline, outline.root(), function.result());
        });
    }

    private void shareParameters(ValueEmitter values, List<Var> parameters) {
        for (int i = 0; i < parameters.size(); i++) {
            Var parameter = parameters.get(i);
            int slot = values.code().parameterSlot(machine.context().size() + i);
            values.assign(parameter, () -> values.code().loadLocal(JvmTypes.kind(parameter.type()), slot));
        }
    }

    private void define(MethodCuts.Piece piece, MethodCuts outline) {
        int frame = machine.context().size();
        Method method = method(
                "piece$" + methodCount,
                MethodTypeDesc.of(CD_int, machine.context()).insertParameterTypes(frame, CD_long.arrayType()));
        pieces.put(piece, method);
        add(method, code -> {
            ValueEmitter values = new ValueEmitter(code, machine, List.of());
            values.share(outline.shared(), code.parameterSlot(frame));
            body(values, outline, piece.body(), Type.I32);
        });
    }

    private void body(ValueEmitter values, MethodCuts outline, List<Stmt> body, @Nullable Type result) {
        Trees.variables(body).forEach(values::declare);
        StatementEmitter statements = new StatementEmitter(this, machine, outline, values);
        statements.emit(body);
        if (body.isEmpty() || !(body.getLast() instanceof Stmt.Return)) {
            statements.leave(result == null ? null : new Expr.Const(result, 0));
        }
    }

    void invoke(ValueEmitter values, MethodCuts.Piece piece) {
        Method method = Objects.requireNonNull(pieces.get(piece));
        values.pushContext();
        values.pushFrame();
        values.code().invokestatic(method.owner(), method.name(), method.type());
    }

    /** Leaves a value on the stack only if the call has a variable for it. */
    void invoke(ValueEmitter values, Stmt.Call call) {
        String name = ((Expr.Symbol) call.callee()).name();
        Method method = functions.get(name);
        if (method == null) {
            machine.call(values, name, call);
            return;
        }
        values.pushContext();
        call.arguments().forEach(values::push);
        values.code().invokestatic(method.owner(), method.name(), method.type());
        int unused = call.result() == null
                ? TypeKind.from(method.type().returnType()).slotSize()
                : 0;
        if (unused == 2) {
            values.code().pop2();
        } else if (unused == 1) {
            values.code().pop();
        }
    }
}
