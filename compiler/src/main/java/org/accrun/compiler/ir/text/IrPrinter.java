package org.accrun.compiler.ir.text;

import java.util.List;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;

/** Writes the kernel IR as ASCII text, from which {@link IrParser} makes an equal tree. */
public final class IrPrinter {
    private final TextWriter out = new TextWriter();
    private final IrStatementWriter statements = new IrStatementWriter(out);

    private IrPrinter() {}

    public static String print(Program program) {
        IrPrinter printer = new IrPrinter();
        for (Program.HostSymbol symbol : program.symbols()) {
            printer.symbol(symbol);
        }
        for (Region region : program.regions()) {
            printer.region(region);
        }
        printer.functions(program.functions());
        return printer.out.toString();
    }

    public static String print(Kernel kernel) {
        IrPrinter printer = new IrPrinter();
        printer.kernel(kernel);
        printer.functions(kernel.functions());
        return printer.out.toString();
    }

    public static String print(Function function) {
        return print(new Program(List.of(), List.of(function), List.of()));
    }

    public static String print(Region region) {
        return print(new Program(List.of(region), List.of(), List.of()));
    }

    public static String print(List<Stmt> body) {
        IrPrinter printer = new IrPrinter();
        printer.statements.statements(body, 0);
        return printer.out.toString();
    }

    public static String print(Expr expr) {
        TextWriter out = new TextWriter();
        new IrExpressionWriter(out).write(expr);
        return out.toString();
    }

    private void symbol(Program.HostSymbol symbol) {
        out.name("symbol ", symbol.name());
        if (symbol.variable() != null) {
            hostVariable(symbol.variable(), symbol.name());
        }
        if (!symbol.contents().isEmpty()) {
            out.string(" holding ", symbol.contents());
        }
        out.put("\n");
    }

    private void hostVariable(HostVariable variable, String usualName) {
        out.put(" = ", variable.kind());
        if (variable.bytes() != 0) {
            out.put(" ", variable.bytes());
        }
        if (!variable.typeName().isEmpty()) {
            out.string(" ", variable.typeName());
        }
        if (!variable.name().equals(usualName)) {
            out.string(" named ", variable.name());
        }
        if (variable.role() != HostVariable.Role.ANY) {
            out.put(" as ", variable.role());
        }
    }

    private void region(Region region) {
        out.startFunction();
        out.put("region ", region.construct());
        out.put("(");
        for (int i = 0; i < region.captures().size(); i++) {
            Region.Capture capture = region.captures().get(i);
            parameter(i, capture.parameter());
            hostVariable(capture.variable(), capture.parameter().name());
        }
        out.put(")");
        out.position(region.position());
        statements.body(region.body(), 0);
        out.put("\n");
    }

    private void parameter(int index, Var variable) {
        out.put(index == 0 ? "" : ", ");
        out.variable(variable);
    }

    private void functions(List<Function> functions) {
        for (Function function : functions) {
            out.startFunction();
            out.name("function ", function.name());
            out.put("(");
            for (int i = 0; i < function.parameters().size(); i++) {
                parameter(i, function.parameters().get(i));
            }
            out.put(")");
            if (function.result() != null) {
                out.put(": ", function.result());
            }
            if (!function.sourceName().equals(function.name())) {
                out.string(" named ", function.sourceName());
            }
            out.position(function.position());
            statements.body(function.body(), 0);
            out.put("\n");
        }
    }

    private void kernel(Kernel kernel) {
        out.name("kernel ", kernel.name());
        out.put("(");
        for (int i = 0; i < kernel.parameters().size(); i++) {
            Kernel.Parameter parameter = kernel.parameters().get(i);
            parameter(i, parameter.variable());
            out.put(parameter.alignment() == 1 ? "" : " align " + parameter.alignment());
            out.put(parameter.readOnly() ? " readonly" : "");
            out.put(parameter.unaliased() ? " unaliased" : "");
        }
        out.put(kernel.groupSize() == 1 ? ")" : ") group " + kernel.groupSize());
        out.position(kernel.position());
        out.put(" {\n");
        for (Kernel.Array array : kernel.arrays()) {
            out.put("  array ");
            out.variable(array.pointer());
            out.put(" " + array.bytes() + "\n");
        }
        statements.statements(kernel.body(), 1);
        out.put("}\n");
    }
}
