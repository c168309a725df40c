package org.accrun.frontend.rewrite;

import java.util.Optional;
import java.util.Set;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.directive.Clause;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.Token;

/**
 * The {@code routine} directive. Any function that a region calls is compiled for the device, so only {@code bind} leaves
 * a trace: a constant named {@code __accrun_bind_N} that holds the function and then its stand-in, or the stand-in's name.
 */
final class Routines {
    private static final Set<String> NOT_NAMES =
            Set.of("__attribute__", "__declspec", "__typeof__", "typeof", "decltype", "alignas", "__asm__", "requires");

    private Routines() {}

    static void rewrite(TranslationUnit unit, int pragma, Directive written) {
        Directive directive = written.forDevice(LoopConstruct.TUNED_FOR);
        Optional<Expression> named = directive.find(ClauseKind.ROUTINE).map(Clause::value);
        named.ifPresent(name -> checkDeclared(unit, name));
        Token next = unit.tokens().get(unit.tokens().skipPragmas(pragma));
        if (named.isEmpty() && (next.closes() || next.kind() == Token.Kind.END)) {
            throw Failure.program(
                    directive.position(), "'routine' must be followed by a function, or name one as in routine(f)");
        }
        directive.find(ClauseKind.BIND).ifPresent(bind -> {
            if (unit.tokens().scope(pragma) != Tokens.Scope.FILE && named.isEmpty()) {
                throw Failure.program(
                        bind.position(),
                        "'bind' is not supported on a member function or a local lambda; call a free function from it and bind that");
            }
            bind(unit, pragma, named.orElseGet(() -> nextFunction(unit, pragma, directive)), bind.value());
        });
    }

    private static void checkDeclared(TranslationUnit unit, Expression name) {
        Token last = name.tokens().getLast();
        if (last.isWord() && !unit.tokens().mentions(last.text())) {
            throw Failure.program(last.position(), "no function named '" + last.text() + "' is declared in this file");
        }
    }

    private static Expression nextFunction(TranslationUnit unit, int pragma, Directive directive) {
        Tokens tokens = unit.tokens();
        for (int at = tokens.skipPragmas(pragma);
                at < tokens.size() && !tokens.get(at).is(";");
                at = tokens.closing(at) + 1) {
            Token token = tokens.get(at);
            if (token.isWord()
                    && !NOT_NAMES.contains(token.text())
                    && (tokens.get(at + 1).is("(") || tokens.get(at + 1).is("="))) {
                int first = at;
                while (tokens.get(first - 1).is("::") && tokens.get(first - 2).isWord()) {
                    first -= 2;
                }
                return new Expression(tokens.range(first, at));
            }
        }
        throw Failure.program(
                directive.position(), "'routine' must be followed by a function, or name one as in routine(f)");
    }

    /** The constant goes at the end of the namespace, because the stand-in may be declared after the directive. */
    private static void bind(TranslationUnit unit, int pragma, Expression host, Expression target) {
        String written = target.text();
        boolean quoted = written.startsWith("\"");
        String name = quoted ? written.replace("\"", "") : written;
        boolean declared =
                unit.tokens().mentions(quoted ? name : target.tokens().getLast().text());
        String constant = "__accrun_bind" + unit.freshName().substring("__accrun".length());
        String function = host.text();
        String standIn = declared ? name : Code.literal(name);
        Code code = new Code(unit).add(Code.moveTo(target.position().line(), 1));
        if (unit.dialect() == Dialect.CPP) {
            String caller = unit.freshName();
            code.add("namespace { struct " + caller
                    + (declared
                            ? " { template <class... A> static auto call(A &&...a) -> decltype(" + name
                                    + "(static_cast<A &&>(a)...)) { return " + name
                                    + "(static_cast<A &&>(a)...); } }; }"
                            : "; }"));
            String binding = "__accrun_binding<" + caller + ", __remove_cv(" + Dialect.typeOf(function) + ")>::";
            function = binding + "host(" + function + ")";
            standIn = declared ? "&" + binding + "device" : "&" + standIn;
        } else {
            function = "&" + function;
            standIn = "&" + standIn;
        }
        code.add("__attribute__((used)) static const struct { " + Dialect.typeOf(function) + " host; "
                + Dialect.typeOf(standIn) + " device; } " + constant + " = {" + function + ", " + standIn + "};");
        unit.edits().insertAfter(unit.tokens().endOfNamespace(pragma) - 1, code.toString());
    }
}
