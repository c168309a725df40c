package org.accrun.compiler.emit.c;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Writes the top level of a kernel's text: types, support functions, the kernel's functions, and its entry. */
final class KernelWriter {
    private final Kernel kernel;
    private final Dialect dialect;
    private final Preamble preamble;
    private final Identifiers<String> functionNames = new Identifiers<>("_f");
    private final StringBuilder text = new StringBuilder();

    KernelWriter(Kernel kernel, Dialect dialect) {
        this.kernel = kernel;
        this.dialect = dialect;
        this.preamble = new Preamble(dialect);
    }

    /** {@code body} gives the statements of the entry. */
    KernelText write(java.util.function.Function<EntryParts, String> body) {
        return assemble((given, expressions) -> text.append(
                        body.apply(new EntryParts(kernel, preamble, expressions, functionNames, given)))
                .append("}\n"));
    }

    KernelText write() {
        return assemble((given, expressions) -> writeBody(kernel.body(), given, expressions));
    }

    private KernelText assemble(BiConsumer<Map<Var, Integer>, ExpressionWriter> body) {
        for (Function function : kernel.functions()) {
            functionNames.of(function.name(), function.sourceName());
            text.append(signature(function, new ExpressionWriter(preamble))).append(";\n");
        }
        for (Function function : kernel.functions()) {
            writeFunction(function);
        }
        // The prefix keeps the name apart from the dialect's own functions, such as dot.
        String entry = "acc_" + kernel.name();
        writeEntry(entry, body);
        text.append(dialect == Dialect.CPU ? CpuEntry.around(entry, kernel, preamble) : "");
        return new KernelText(entry, preamble.text() + text, preamble.usesDoubles(), Unrolling.isBrief(kernel.body()));
    }

    private String signature(Function function, ExpressionWriter expressions) {
        StringJoiner parameters = new StringJoiner(", ", "(", ")").setEmptyValue("(void)");
        for (Var parameter : function.parameters()) {
            parameters.add(expressions.declaration(parameter));
        }
        String result = function.result() == null ? "void" : preamble.type(function.result());
        return dialect.functionPrefix() + result + " " + functionNames.of(function.name(), "") + parameters;
    }

    private void writeFunction(Function function) {
        ExpressionWriter expressions = new ExpressionWriter(preamble);
        text.append('\n').append(signature(function, expressions)).append(" {\n");
        List<Stmt> body = new ArrayList<>(function.body());
        if (function.result() != null && (body.isEmpty() || !(body.getLast() instanceof Stmt.Return))) {
            body.add(new Stmt.Return(new Expr.Const(function.result(), 0)));
        }
        Map<Var, Integer> given = new HashMap<>();
        function.parameters().forEach(parameter -> given.put(parameter, 1));
        writeBody(body, given, expressions);
    }

    private void writeEntry(String entry, BiConsumer<Map<Var, Integer>, ExpressionWriter> body) {
        ExpressionWriter expressions = new ExpressionWriter(preamble);
        Map<Var, Integer> given = new HashMap<>();
        boolean barriers = hasBarriers();
        StringJoiner parameters = new StringJoiner(",\n        ", "(\n        ", ")").setEmptyValue("(void)");
        for (Kernel.Parameter parameter : kernel.parameters()) {
            Var variable = parameter.variable();
            parameters.add(parameterType(parameter, barriers) + " " + expressions.text(variable));
            given.put(variable, variable.type().isPointer() ? parameter.alignment() : 1);
        }
        text.append('\n').append(dialect.kernelPrefix(kernel.groupSize(), Residency.threads(kernel)));
        text.append(' ')
                .append(entry)
                .append(parameters)
                .append(" {\n")
                .append(dialect.prologue(Unrolling.isBrief(kernel.body())));
        for (Kernel.Array array : kernel.arrays()) {
            writeArray(array, expressions);
            given.put(array.pointer(), 16);
        }
        body.accept(given, expressions);
    }

    /**
     * Compilers move accesses through a restrict pointer across a barrier, since they take no other thread into account.
     * No pointer is marked const: they see for themselves that nothing is stored through it. Nor is alignment declared,
     * since that makes NVRTC forget restrict; {@link WideAccesses} puts it to use.
     */
    private String parameterType(Kernel.Parameter parameter, boolean barriers) {
        Type type = parameter.variable().type();
        boolean restrict = type.isPointer() && parameter.unaliased() && (parameter.readOnly() || !barriers);
        return preamble.type(type == Type.BOOL ? Type.I8 : type) + (restrict ? dialect.restrict() : "");
    }

    private boolean hasBarriers() {
        Predicate<Stmt> synchronises = stmt -> stmt instanceof Stmt.Barrier || stmt instanceof Stmt.Shuffle;
        return Trees.any(kernel.body(), synchronises)
                || kernel.functions().stream().anyMatch(function -> Trees.any(function.body(), synchronises));
    }

    private void writeArray(Kernel.Array array, ExpressionWriter expressions) {
        String storage = expressions.text(array.pointer()) + "_bytes";
        // Whole words, because an atomic update of a byte rewrites the word around it.
        int bytes = Math.max(1, Math.ceilDiv(array.bytes(), 4)) * 4;
        text.append("    ").append(array.pointer().type() == Type.GROUP_PTR ? dialect.groupStorage() : "");
        text.append("char " + storage + "[" + bytes + "] __attribute__((aligned(16)));\n");
        text.append("    " + expressions.declaration(array.pointer()) + " = " + storage + ";\n");
    }

    /** {@code given} holds the variables that are already declared, each with its alignment. */
    private void writeBody(List<Stmt> body, Map<Var, Integer> given, ExpressionWriter expressions) {
        Set<Var> declared = given.keySet();
        List<Stmt> shallow = new ShallowExpressions(body, declared).result();
        for (Var variable : Trees.variables(shallow)) {
            if (!declared.contains(variable)) {
                // Reading an unassigned variable is harmless in the IR, and undefined in C.
                text.append("    ").append(expressions.declaration(variable)).append(" = 0;\n");
            }
        }
        WideAccesses wide = new WideAccesses(new Alignments(shallow, given));
        new StatementWriter(preamble, expressions, functionNames, wide, text).write(shallow);
        text.append("}\n");
    }
}
