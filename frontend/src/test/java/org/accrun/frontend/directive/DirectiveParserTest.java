package org.accrun.frontend.directive;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectiveParserTest {
    private static Directive parse(String file, String text) {
        return DirectiveParser.parse(
                Lexer.tokens("# 2 \"" + file + "\"\n#pragma acc " + text).getFirst(), new SourceFiles(), _ -> {});
    }

    private static Directive parse(String text) {
        return parse("absent.c", text);
    }

    private static List<String> texts(List<Expression> expressions) {
        return expressions.stream().map(Expression::text).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a                      | a
            a[1:n]                 | a 1,n
            a[:n][2:]              | a null,n 2,null
            grid->row[j].cell[0:n] | grid->row[j].cell 0,n
            a[c ? 1 : 2:b[k]]      | a c ? 1 : 2,b[k]
            a[0:n][j]              | a 0,n j,1
            ns::a[ns::k:f(1, 2)]   | ns::a ns::k,f(1, 2)
            v.data()[0:n]          | v.data() 0,n
            """)
    void readsSections(String written, String expected) {
        Variable variable =
                parse("data copy(" + written + ")").variables(ClauseKind.COPY).getFirst();
        StringBuilder found = new StringBuilder(variable.base().text());
        for (Variable.Range range : variable.ranges()) {
            found.append(' ')
                    .append(range.lower() == null ? null : range.lower().text());
            found.append(',')
                    .append(range.length() == null ? null : range.length().text());
        }
        assertEquals(expected, found.toString());
    }

    @Test
    void readsOldSpellingsModifiersAndCommas() {
        Directive directive =
                parse("kernels loop, pcopyin(always, readonly: a, b,), present_or_create(c) reduction(-:s)");
        assertEquals(DirectiveKind.KERNELS_LOOP, directive.kind());
        assertEquals(
                List.of(ClauseKind.COPYIN, ClauseKind.CREATE, ClauseKind.REDUCTION),
                directive.clauses().stream().map(Clause::kind).toList());
        assertEquals(
                List.of("always", "readonly"), directive.clauses().getFirst().modifiers());
        assertEquals(2, directive.variables(ClauseKind.COPYIN).size());
        assertEquals(List.of("+"), directive.clauses().getLast().modifiers());
    }

    @Test
    void readsQueues() {
        Clause wait = parse("wait(devnum: d ? 1 : 0 : queues: 1, q) async")
                .find(ClauseKind.WAIT)
                .orElseThrow();
        assertEquals(List.of("d ? 1 : 0"), texts(wait.labelled("devnum")));
        assertEquals(List.of("1", "q"), texts(wait.labelled("")));
    }

    @Test
    void deviceClausesReplaceTheDefaults() {
        Directive loop = parse("loop seq collapse(2) dtype(NVIDIA, radeon) gang device_type(*) collapse(3)");
        assertTrue(loop.forDevice("nvidia").has(ClauseKind.GANG));
        assertFalse(loop.forDevice("nvidia").has(ClauseKind.SEQ));
        assertEquals(
                "2",
                loop.forDevice("nvidia")
                        .find(ClauseKind.COLLAPSE)
                        .orElseThrow()
                        .value()
                        .text());
        assertEquals(
                "3",
                loop.forDevice("host")
                        .find(ClauseKind.COLLAPSE)
                        .orElseThrow()
                        .value()
                        .text());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
            paralel loop                    # 13 # unknown OpenACC directive 'paralel'; did you mean 'parallel'?
            enter copyin(a)                 # 13 # did you mean 'enter data'?
            parallel for                    # 22 # did you mean 'loop'?
            kernel                          # 13 # did you mean 'kernels'?
            data cpoyin(a)                  # 18 # unknown clause 'cpoyin' on 'data'; did you mean 'copyin'?
            loop copy(a)                    # 18 # 'copy' is not allowed on 'loop'; it belongs on 'parallel'
            kernels reduction(+:s)          # 21 # 'reduction' is not allowed on 'kernels'
            loop reduction(s)               # 18 # needs an operator and a colon
            loop reduction(/:s)             # 28 # has no operator '/'
            data copy(a[0:n)                # 24 # this '[' is never closed
            data copy(a b)                  # 25 # separated by commas, but found 'b'
            data copy(a[0:n:2])             # 28 # has a stray ':'
            data copy(a[0:n].x)             # 29 # cannot name a member of every element
            data copy()                     # 18 # has an empty argument
            data copy                       # 18 # needs arguments in parentheses
            data copyin(readony: a)         # 25 # did you mean 'readonly'?
            data copyin(zero: a)            # 25 # has no modifier 'zero'
            loop seq(1)                     # 18 # takes no arguments
            loop seq gang                   # 22 # 'gang' cannot be combined with 'seq'
            parallel async async(1)         # 28 # appears twice
            parallel default(shared)        # 22 # takes 'none' or 'present'
            parallel dtype(nvidia) copy(a)  # 36 # cannot follow 'device_type'
            loop collapse(0)                # 18 # needs a positive number
            loop gang(dim:4)                # 18 # 1, 2 or 3
            update if(x)                    # 13 # needs one of these clauses
            loop 128                        # 18 # rename the macro
            """)
    void namesWhatIsWrong(String text, int column, String message) {
        Diagnostic error =
                assertThrows(Failure.class, () -> parse(text)).diagnostics().getFirst();
        assertTrue(error.message().contains(message), error.message());
        assertEquals(new Position("absent.c", 2, column), error.position());
    }

    @Test
    void findsTheColumnOnAContinuedLine(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("a b.c");
        Files.writeString(file, "\r\n  #pragma acc data  copy(a[0:N]) \\\r\n      coyp(b)\r\n");
        Failure failure = assertThrows(Failure.class, () -> parse(file.toString(), "data copy(a[0:1000]) coyp(b)"));
        assertEquals(
                new Position(file.toString(), 3, 7),
                failure.diagnostics().getFirst().position());
    }

    @Test
    void followsLineMarkersAndSkipsLiterals() {
        List<Token> tokens = Lexer.tokens("# 7 \"caf\\303\\251\\\\.c\" 1\nR\"x(\n#pragma acc )\")x\" 1'000 '\"' end");
        assertEquals(5, tokens.size());
        assertEquals(new Position("caf\u00e9\\.c", 8, 29), tokens.get(3).position());
    }
}
