package org.accrun.compiler.ir.verify;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.ir.text.IrPrinter;
import org.jspecify.annotations.Nullable;

/** Checks the rules of the IR. A breach is a bug in accrun, so it is an {@link IllegalStateException} that shows the statement. */
public final class Verifier {
    /** What a body belongs to, which decides what it may hold. */
    private enum Setting {
        PROGRAM,
        KERNEL,
        /** Statements on their own, whose functions and result are unknown. */
        FRAGMENT
    }

    private final Setting setting;
    private final String owner;
    private final Map<String, Function> functions;
    private final Set<String> symbols;
    private final Map<Integer, Type> types = new HashMap<>();
    private final Set<Integer> labels = new HashSet<>();
    private final Set<Var> fixed = new HashSet<>();
    private final Set<Var> spentIndices = new HashSet<>();
    private Map<Integer, Stmt> enclosing = new HashMap<>();
    private int countedDepth;
    private @Nullable Type result;
    private @Nullable Stmt current;

    private Verifier(Setting setting, String owner, Map<String, Function> functions, Set<String> symbols) {
        this.setting = setting;
        this.owner = owner;
        this.functions = functions;
        this.symbols = symbols;
    }

    public static void verify(Program program) {
        Map<String, Function> functions = byName(program.functions());
        Set<String> symbols =
                program.symbols().stream().map(Program.HostSymbol::name).collect(Collectors.toSet());
        for (Region region : program.regions()) {
            Verifier verifier = new Verifier(Setting.PROGRAM, "the region at " + region.position(), functions, symbols);
            region.captures().forEach(capture -> verifier.parameter(capture.parameter()));
            verifier.body(region.body().stream()
                    .filter(stmt -> !verifier.isClause(stmt))
                    .toList());
        }
        program.functions().forEach(f -> new Verifier(Setting.PROGRAM, f.name(), functions, symbols).function(f));
    }

    public static void verify(Kernel kernel) {
        Map<String, Function> functions = byName(kernel.functions());
        new Verifier(Setting.KERNEL, kernel.name(), functions, Set.of()).kernel(kernel);
        kernel.functions().forEach(f -> new Verifier(Setting.KERNEL, f.name(), functions, Set.of()).function(f));
    }

    public static void verify(List<Stmt> body) {
        new Verifier(Setting.FRAGMENT, "a body", Map.of(), Set.of()).body(body);
    }

    private static Map<String, Function> byName(List<Function> functions) {
        return functions.stream().collect(Collectors.toMap(Function::name, function -> function));
    }

    private void kernel(Kernel kernel) {
        require(
                !kernel.name().isEmpty()
                        && kernel.name().chars().allMatch(c -> c == '_' || (c < 128 && Character.isLetterOrDigit(c))),
                "the name has other characters than letters, digits and underscores");
        require(kernel.groupSize() > 0, "a group has no threads");
        for (Kernel.Parameter parameter : kernel.parameters()) {
            parameter(parameter.variable());
            require(Integer.bitCount(parameter.alignment()) == 1, "an alignment is no power of two");
            require(!isArrayPointer(parameter.variable().type()), "a parameter points into an array");
            fixed.add(parameter.variable());
        }
        for (Kernel.Array array : kernel.arrays()) {
            parameter(array.pointer());
            require(
                    isArrayPointer(array.pointer().type()) && array.bytes() > 0,
                    "an array is empty, or neither private nor a group's");
            fixed.add(array.pointer());
        }
        body(kernel.body());
    }

    private void function(Function function) {
        function.parameters().forEach(this::parameter);
        result = function.result();
        body(function.body());
    }

    private void parameter(Var parameter) {
        require(!types.containsKey(parameter.id()), "two parameters have one number");
        node(parameter);
    }

    private boolean isClause(Stmt stmt) {
        if (stmt instanceof Stmt.Reduces) {
            ownParts(stmt);
        }
        return stmt instanceof Stmt.Reduces;
    }

    private void body(List<Stmt> body) {
        for (Stmt stmt : body) {
            ownParts(stmt);
            switch (stmt) {
                case Stmt.If s -> {
                    body(s.then());
                    body(s.otherwise());
                }
                case Stmt.Block s -> labelled(s.label(), s, s.body());
                case Stmt.Loop s -> labelled(s.label(), s, s.body());
                case Stmt.For s -> counted(s);
                case Stmt.Break s ->
                    require(
                            enclosing.containsKey(s.label()),
                            "the label does not enclose the jump, or the jump leaves a counted loop");
                case Stmt.Continue s ->
                    require(
                            enclosing.get(s.label()) instanceof Stmt.Loop,
                            "no loop with this label encloses the jump, or the jump leaves a counted loop");
                case Stmt.Call s -> call(s);
                case Stmt.Return s -> {
                    require(countedDepth == 0, "a return leaves a counted loop");
                    require(
                            setting == Setting.FRAGMENT || typeOf(s.value()) == result,
                            "the value is not of the result's type");
                }
                case Stmt.Allocate _, Stmt.Print _, Stmt.Trap _ ->
                    require(setting != Setting.KERNEL, "a kernel may not hold this");
                case Stmt.Barrier _, Stmt.Shuffle _ ->
                    require(setting != Setting.PROGRAM, "only a kernel may hold this");
                case Stmt.Reduces _ ->
                    require(setting == Setting.FRAGMENT, "only the top level of a region may hold this");
                case Stmt.Assign _, Stmt.Store _, Stmt.Atomic _, Stmt.CompareExchange _ -> {}
            }
        }
    }

    private void ownParts(Stmt stmt) {
        current = stmt;
        for (Expr expr : Trees.expressions(stmt)) {
            if (!(stmt instanceof Stmt.Call call && expr instanceof Expr.Symbol && expr.equals(call.callee()))) {
                Trees.visit(expr, this::node);
            }
        }
        require(TypeRules.holdFor(stmt), "the types do not suit the statement");
        require(Trees.reductions(stmt).stream().allMatch(TypeRules::holdFor), "the types do not suit a reduction");
        Var target = Trees.target(stmt);
        if (target != null) {
            spentIndices.remove(target);
            node(target);
            require(
                    !fixed.contains(target),
                    "it assigns a kernel's parameter, or the index or a bound of a counted loop");
        }
    }

    private void node(Expr expr) {
        if (!TypeRules.holdFor(expr)) {
            require(false, "the types do not suit " + IrPrinter.print(expr));
        }
        require(setting != Setting.KERNEL || expr.type() != Type.F80, "a kernel may not hold an f80");
        require(setting != Setting.PROGRAM || !isArrayPointer(expr.type()), "only a kernel has arrays");
        if (expr instanceof Var variable) {
            require(
                    types.computeIfAbsent(variable.id(), _ -> variable.type()) == variable.type(),
                    "a variable has two types");
            require(!spentIndices.contains(variable), "the index of a counted loop is read after it");
        } else if (expr instanceof Expr.Symbol symbol) {
            require(
                    setting == Setting.FRAGMENT || symbols.contains(symbol.name()),
                    "the address of a symbol is not available here");
        } else if (expr instanceof Expr.Query query) {
            require(
                    setting != Setting.KERNEL || query.question() != Expr.Question.DEVICE_TYPE,
                    "a kernel may not ask this question");
            require(
                    setting != Setting.PROGRAM || query.question() != Expr.Question.THREAD_INDEX,
                    "only a kernel may ask this question");
        }
    }

    private void labelled(int label, Stmt stmt, List<Stmt> body) {
        require(labels.add(label), "the label is used twice");
        enclosing.put(label, stmt);
        body(body);
        enclosing.remove(label);
    }

    private void counted(Stmt.For loop) {
        require(!(loop.step() instanceof Expr.Const step) || step.bits() > 0, "the step is not positive");
        List<Var> newlyFixed = new ArrayList<>();
        for (Expr part : List.of(loop.index(), loop.from(), loop.to(), loop.step())) {
            Trees.visit(part, expr -> {
                if (expr instanceof Var variable && fixed.add(variable)) {
                    newlyFixed.add(variable);
                }
            });
        }
        Map<Integer, Stmt> outside = enclosing;
        enclosing = new HashMap<>();
        countedDepth++;
        body(loop.body());
        countedDepth--;
        enclosing = outside;
        newlyFixed.forEach(fixed::remove);
        spentIndices.add(loop.index());
    }

    private void call(Stmt.Call call) {
        if (!(call.callee() instanceof Expr.Symbol symbol)) {
            require(setting != Setting.KERNEL, "a kernel may not call through a pointer");
            return;
        }
        Function callee = functions.get(symbol.name());
        require(callee != null || setting == Setting.FRAGMENT, "there is no such function");
        if (callee != null) {
            require(
                    typesOf(call.arguments()).equals(typesOf(callee.parameters())),
                    "the arguments do not suit the parameters");
            require(
                    call.result() == null || typeOf(call.result()) == callee.result(),
                    "the variable is not of the result's type");
        }
    }

    private static List<Type> typesOf(List<? extends Expr> values) {
        return values.stream().map(Expr::type).toList();
    }

    private static @Nullable Type typeOf(@Nullable Expr value) {
        return value == null ? null : value.type();
    }

    private static boolean isArrayPointer(Type type) {
        return type.isPointer() && type != Type.PTR;
    }

    private void require(boolean condition, String breach) {
        if (!condition) {
            String shown =
                    current == null ? "" : ":\n" + IrPrinter.print(List.of(Trees.mapBodies(current, _ -> List.of())));
            throw new IllegalStateException("invalid IR in " + owner + ": " + breach + shown);
        }
    }
}
