package org.accrun.compiler.emit.c;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/** Writes single statements of a kernel's entry, for a body that another compiler puts together. */
public final class EntryParts {
    private final ExpressionWriter expressions;
    private final Set<Var> given;
    private final Set<Var> used = new LinkedHashSet<>();
    private final WideAccesses wide;
    private final StringBuilder text = new StringBuilder();
    private final StatementWriter statements;

    EntryParts(
            Kernel kernel,
            Preamble preamble,
            ExpressionWriter expressions,
            Identifiers<String> functionNames,
            Map<Var, Integer> given) {
        this.expressions = expressions;
        this.given = given.keySet();
        wide = new WideAccesses(new Alignments(kernel.body(), given));
        statements = new StatementWriter(preamble, expressions, functionNames, wide, text);
    }

    /** The statements of one of the kernel's bodies from {@code start} on that make one access of 16 bytes, or none. */
    public List<Stmt> wideRunAt(List<Stmt> body, int start) {
        return wide.runAt(body, start);
    }

    /** The line that goes before a loop to say how it is unrolled. */
    public static Optional<String> pragma(Stmt.For loop) {
        return Unrolling.pragma(loop);
    }

    public String name(Var variable) {
        used.add(variable);
        return expressions.text(variable);
    }

    /** Whole lines. If the statements are {@code asOne}, they stand for one of the {@linkplain #wideRunAt runs}. */
    public String text(List<Stmt> some, boolean asOne) {
        used.addAll(Trees.variables(some));
        text.setLength(0);
        if (asOne) {
            statements.wideAccess(some);
        } else {
            statements.write(some);
        }
        return text.toString();
    }

    /** Declares the variables that have been named or written so far, but for the kernel's parameters and arrays. */
    public String declarations() {
        return used.stream()
                .filter(variable -> !given.contains(variable))
                .map(variable -> "    " + expressions.declaration(variable) + " = 0;\n")
                .collect(Collectors.joining());
    }
}
