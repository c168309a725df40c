package org.accrun.tools.source;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SourceFileTest {
    private static List<String> outline(SourceFile file) {
        return file.statements().stream()
                .map(statement -> statement.line() + "-" + statement.end() + " " + statement.text()
                        + (statement.isForDevice() ? " (device)" : ""))
                .toList();
    }

    @Test
    void cIsReadPastCommentsAndStrings() {
        SourceFile file = SourceFile.of("a.c", """
                static void f(int n, double a[n]) {
                    /* for (;;) { */ do { puts("while ("); }
                    while (n < 0);
                #pragma acc parallel loop \\
                        copy(a[0:n]) // all
                    for (int i = 0; i < n; i++)
                        if (i) a[i] = '}';
                        else a[i] = 0;
                }""".lines().toList());
        assertEquals(
                List.of("2-3 do", "4-8 acc parallel loop copy(a[0:n]) (device)", "6-8 for (device)"), outline(file));
        assertEquals(List.of(new Definition("f", List.of("n", "a"), 1, 9)), file.definitions());
        Statement directive = file.directiveAt(5).orElseThrow();
        assertEquals(Optional.of("copy"), directive.clauseNaming("a"));
        assertEquals(Optional.empty(), directive.clauseNaming("n"));
    }

    @Test
    void fixedFormLoopsMayShareALabel() {
        SourceFile file = SourceFile.of("a.f", """
                      SUBROUTINE F(A)
                C     DO 5 K = 1, 2
                C$ACC PARALLEL LOOP
                C$ACC& COPY(A)
                      DO 10 J = 1, 9
                      DO 10 I = 1, 9
                   10 A(I, J) = 0
                      END""".lines().toList());
        assertEquals(
                List.of("3-7 acc parallel loop copy(a) (device)", "5-7 for (device)", "6-7 for (device)"),
                outline(file));
        assertEquals(List.of(new Definition("f", List.of("a"), 1, 8)), file.definitions());
    }

    @Test
    void unbalancedTextDoesNoHarm() {
        assertEquals(List.of("1-1 for"), outline(SourceFile.of("a.c", List.of("} ) for (;;) {"))));
    }
}
