package org.accrun.frontend.rewrite;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Region;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.DirectiveKind;
import org.accrun.frontend.directive.DirectiveParser;
import org.accrun.frontend.directive.Lexer;
import org.accrun.frontend.directive.Token;

/** Turns the directives of one preprocessed translation unit into code that clang compiles with {@code -fopenmp}. */
public final class Rewriter {
    /** Each directive opens a brace or two, and clang takes 256 of them. */
    private static final int MAX_NESTING = 100;

    private final TranslationUnit unit;
    private final Consumer<Diagnostic> warnings;

    private final OpenMp openMp;
    private final ArrayParameters arrayParameters;
    private final StructuredBindings bindings;
    private final Deque<Integer> openConstructEnds = new ArrayDeque<>();
    private int computeEnd = -1;

    private Rewriter(TranslationUnit unit, boolean hasTeams, Consumer<Diagnostic> warnings) {

        this.unit = unit;
        this.warnings = warnings;
        this.bindings = new StructuredBindings(unit);
        this.openMp = new OpenMp(unit, bindings, hasTeams, warnings);
        this.arrayParameters = new ArrayParameters(unit.tokens());
    }

    /**
     * Every line keeps its number, and the user's tokens keep their columns.
     *
     * @param preprocessed the output of {@code clang -E -fms-extensions}, read as ISO-8859-1
     * @param hasTeams the program has LLVM's library for OpenMP, and not accrun's
     * @throws Failure if a directive is wrong
     */
    public static String rewrite(
            String preprocessed, boolean cplusplus, boolean hasTeams, Consumer<Diagnostic> warnings) {
        if (preprocessed.contains(Lexer.NO_BREAK_SPACE)) {
            refuseNoBreakSpaces(new Tokens(Lexer.tokens(preprocessed)));
        }
        if (!preprocessed.contains("#pragma acc") && !preprocessed.contains("#pragma omp")) {
            return preprocessed;
        }
        TranslationUnit unit = new TranslationUnit(
                Lexer.tokens(preprocessed),
                cplusplus ? Dialect.CPP : Dialect.C,
                Integer.toHexString(preprocessed.hashCode()));
        try {
            new Rewriter(unit, hasTeams, warning -> warnings.accept(decoded(warning))).run();
        } catch (Failure failure) {
            throw new Failure(
                    failure.kind(),
                    failure.diagnostics().stream().map(Rewriter::decoded).toList());
        }
        // The first line marker names the translation unit in its debug information.
        String marker = preprocessed.startsWith("# ")
                ? preprocessed.substring(0, preprocessed.indexOf('\n') + 1)
                : "# 1 \"<input>\"\n";
        return marker + "# 1 \"<accrun>\" 3\n" + unit.dialect().prelude() + marker
                + unit.edits().apply(preprocessed);
    }

    /** The words that a message quotes from the source are still a character for each byte. */
    private static Diagnostic decoded(Diagnostic message) {
        return new Diagnostic(
                message.severity(),
                message.position(),
                Code.textOf(message.variable()),
                Code.textOf(message.message()));
    }

    /** Code from slides and web pages has them. In or before a directive, the preprocessor does not take one for a blank. */
    private static void refuseNoBreakSpaces(Tokens tokens) {
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            boolean spoilt = token.kind() == Token.Kind.PRAGMA
                    ? token.text().contains(Lexer.NO_BREAK_SPACE)
                            && (token.text().contains("acc") || token.text().contains("omp"))
                    : token.is("#") && tokens.get(at + 1).is("pragma");
            if (spoilt) {
                throw Failure.program(
                        new Position(token.file(), token.line(), 0),
                        "this directive has a no-break space (U+00A0), as pasted text often does; type its blanks again");
            }
        }
    }

    private void run() {
        Tokens tokens = unit.tokens();
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            if (token.kind() == Token.Kind.PRAGMA && !unit.edits().isReplaced(at)) {
                pragma(at, token);
            } else if (token.is("auto") && unit.dialect() == Dialect.CPP) {
                bindings.note(at);
            } else if (token.is("=") && unit.dialect() == Dialect.CPP) {
                RowPointers.mend(unit, at);
            } else if (token.is("register") && !namesMachineRegister(at)) {
                // Clauses and regions take the addresses of variables.
                unit.edits().replace(at, " ".repeat(token.text().length()));
            }
        }
    }

    private boolean namesMachineRegister(int keyword) {
        Tokens tokens = unit.tokens();
        int at = keyword;
        while (tokens.get(at + 1).isWord() || tokens.get(at + 1).is("*")) {
            at++;
        }
        return List.of("asm", "__asm", "__asm__").contains(tokens.get(at).text());
    }

    private void pragma(int at, Token token) {
        if (token.isPragma("acc")) {
            unit.edits().replace(at, "");
            Directive directive = DirectiveParser.parse(token, unit.sources(), warnings);
            checkPlace(at, directive);
            directive(at, LengthSubscripts.complete(unit, at, arrayParameters.complete(at, directive), warnings));
        } else if (token.isPragma("omp")) {
            openMp.rewrite(at, at <= computeEnd);
        }
    }

    private void directive(int at, Directive directive) {
        switch (directive.kind()) {
            case PARALLEL, PARALLEL_LOOP -> compute(at, directive, Region.Construct.PARALLEL);
            case KERNELS, KERNELS_LOOP -> compute(at, directive, Region.Construct.KERNELS);
            case SERIAL, SERIAL_LOOP -> compute(at, directive, Region.Construct.SERIAL);
            case LOOP -> {
                enter(at, directive);
                new LoopConstruct(unit, at, directive).rewrite();
            }
            case DATA -> DataDirectives.construct(unit, at, enter(at, directive), directive);
            case HOST_DATA -> HostData.rewrite(unit, at, enter(at, directive), directive);
            case ATOMIC -> AtomicConstruct.rewrite(unit, at, enter(at, directive), directive);
            case ENTER_DATA, EXIT_DATA, UPDATE, WAIT, INIT, SHUTDOWN, SET ->
                DataDirectives.executable(unit, at, directive);
            case DECLARE -> DataDirectives.declare(unit, at, directive);
            case CACHE -> DataDirectives.cache(unit, at, directive);
            case ROUTINE -> Routines.rewrite(unit, at, directive);
        }
    }

    private void compute(int at, Directive directive, Region.Construct construct) {
        computeEnd = enter(at, directive);
        bindings.pass(at, computeEnd);
        ComputeConstruct.rewrite(unit, at, computeEnd, directive, construct);
    }

    /** Returns the last token of the construct. */
    private int enter(int at, Directive directive) {
        while (!openConstructEnds.isEmpty() && openConstructEnds.element() < at) {
            openConstructEnds.pop();
        }
        if (openConstructEnds.size() == MAX_NESTING) {
            throw Failure.program(directive.position(), "directives are nested more than " + MAX_NESTING + " deep");
        }
        int end = unit.statements().after(at, directive.kind().spelling(), directive.position());
        openConstructEnds.push(end);
        return end;
    }

    private void checkPlace(int at, Directive directive) {
        DirectiveKind kind = directive.kind();
        String name = "'" + kind.spelling() + "'";
        boolean allowedInRegion =
                switch (kind) {
                    case LOOP, ATOMIC, CACHE, ROUTINE -> true;
                    default -> false;
                };
        if (at <= computeEnd && !allowedInRegion) {
            throw Failure.program(
                    directive.position(),
                    name + " cannot be inside a compute construct; "
                            + (kind.hasLoop() ? "write 'loop' alone here" : "move it out of the construct"));
        }
        boolean allowedHere =
                switch (unit.tokens().scope(at)) {
                    case FUNCTION -> true;
                    case CLASS ->
                        kind == DirectiveKind.ROUTINE
                                || (kind == DirectiveKind.DECLARE && unit.dialect() == Dialect.CPP);
                    case FILE ->
                        kind == DirectiveKind.ROUTINE || kind == DirectiveKind.DECLARE || kind == DirectiveKind.UPDATE;
                };
        if (!allowedHere) {
            throw Failure.program(
                    directive.position(),
                    name + " must be inside a function" + (kind == DirectiveKind.DECLARE ? " or at file scope" : ""));
        }
    }
}
