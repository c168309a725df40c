package org.accrun.compiler.ir.text;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Reads the text that {@link IrPrinter} writes. Text that is not well formed is a {@link Failure}; types are not checked. */
public final class IrParser {
    /** How deep statements and expressions may lie within each other. */
    public static final int MAX_NESTING = 1000;

    private final Cursor in;

    private IrParser(String text) {
        in = new Cursor(text);
    }

    public static Program parseProgram(String text) {
        return new IrParser(text).program();
    }

    /** A kernel, followed by its functions. */
    public static Kernel parseKernel(String text) {
        return new IrParser(text).kernel();
    }

    /** Statements without braces around them. */
    public static List<Stmt> parseBody(String text) {
        Cursor in = new Cursor(text);
        List<Stmt> body = new StatementReader(in, new VariableReader(in)).statements();
        in.expectEnd();
        return body;
    }

    private Program program() {
        List<Region> regions = new ArrayList<>();
        List<Function> functions = new ArrayList<>();
        List<Program.HostSymbol> symbols = new ArrayList<>();
        while (in.peek() != 0) {
            switch (in.word()) {
                case "region" -> regions.add(region());
                case "function" -> functions.add(function());
                case "symbol" -> symbols.add(symbol());
                default -> throw in.error("expected a region, a function or a symbol");
            }
        }
        return new Program(List.copyOf(regions), List.copyOf(functions), List.copyOf(symbols));
    }

    private Program.HostSymbol symbol() {
        String name = in.name();
        return new Program.HostSymbol(
                name, in.take('=') ? hostVariable(name) : null, in.take("holding") ? in.string() : "");
    }

    private HostVariable hostVariable(String usualName) {
        HostVariable.Kind kind = in.oneOf(HostVariable.Kind.values());
        long bytes = Vocabulary.isDigit(in.peek()) ? in.longInteger() : 0;
        String typeName = in.peek() == '"' ? in.string() : "";
        String name = in.take("named") ? in.string() : usualName;
        HostVariable.Role role = in.take("as") ? in.oneOf(HostVariable.Role.values()) : HostVariable.Role.ANY;
        return new HostVariable(name, kind, typeName, bytes, role);
    }

    private Region region() {
        Region.Construct construct = in.oneOf(Region.Construct.values());
        VariableReader variables = new VariableReader(in);
        List<Region.Capture> captures = new ArrayList<>();
        for (in.expect('('); !in.take(')'); in.take(',')) {
            Var parameter = variables.resolve(variables.mention(), Type.PTR);
            in.expect('=');
            captures.add(new Region.Capture(parameter, hostVariable(parameter.name())));
        }
        return new Region(construct, in.position(), List.copyOf(captures), new StatementReader(in, variables).body());
    }

    private Function function() {
        String name = in.name();
        VariableReader variables = new VariableReader(in);
        List<Var> parameters = new ArrayList<>();
        for (in.expect('('); !in.take(')'); in.take(',')) {
            parameters.add(variables.read());
        }
        Type result = in.take(':') ? in.type() : null;
        String sourceName = in.take("named") ? in.string() : name;
        return new Function(
                name,
                sourceName,
                in.position(),
                List.copyOf(parameters),
                result,
                new StatementReader(in, variables).body());
    }

    private Kernel kernel() {
        in.expect("kernel");
        String name = in.name();
        VariableReader variables = new VariableReader(in);
        List<Kernel.Parameter> parameters = new ArrayList<>();
        for (in.expect('('); !in.take(')'); in.take(',')) {
            parameters.add(new Kernel.Parameter(
                    variables.read(), in.take("align") ? in.integer() : 1, in.take("readonly"), in.take("unaliased")));
        }
        int groupSize = in.take("group") ? in.integer() : 1;
        Position position = in.position();
        in.expect('{');
        List<Kernel.Array> arrays = new ArrayList<>();
        while (in.take("array")) {
            arrays.add(new Kernel.Array(variables.read(), in.integer()));
        }
        List<Stmt> body = new StatementReader(in, variables).statements();
        in.expect('}');
        List<Function> functions = new ArrayList<>();
        while (in.take("function")) {
            functions.add(function());
        }
        in.expectEnd();
        return new Kernel(
                name, position, List.copyOf(parameters), List.copyOf(arrays), groupSize, body, List.copyOf(functions));
    }
}
