package org.accrun.tests;

import static org.accrun.tests.ToolSession.accrun;
import static org.accrun.tests.ToolSession.assertInOrder;
import static org.accrun.tests.ToolSession.file;
import static org.accrun.tests.ToolSession.write;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Follows each kind of advice as a user would, and runs the program again. The page has all notes, whatever the times were. */
class AdviceTest {
    private static final String PROGRAM = """
            #include <stdio.h>
            #include <stdlib.h>
            #include <time.h>
            struct Rule { long base; int weight[64]; };
            static long table[20000];
            static void tabulate(void) {
                for (long i = 0; i < 20000; i++) table[i] = i * i % 1009 * i % 97;
            }
            static void step(int *to, const int *from, struct Rule *rule, int count) {
            #pragma acc parallel loop copyin(from[0:count]) copy(to[0:count])
                for (int i = 1; i < count; i++) to[i] = from[i - 1] + rule->weight[i % 64] + 1;
            }
            static long cpu(void) {
                struct timespec now;
                clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
                return now.tv_sec * 1000 + now.tv_nsec / 1000000;
            }
            int main(void) {
                int n = 256, small[8] = {0};
                int *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), *edge = a + 1;
                struct Rule *rule = calloc(1, sizeof *rule);
                rule->weight[3] = 5;
                for (int t = 0; t < 5; t++) {
                    step(b, a, rule, n);
                    *edge += t;
                    step(a, b, rule, n);
                }
                for (int t = 0; t < 60; t++) {
            #pragma acc parallel loop copy(small)
                    for (int i = 0; i < 8; i++) small[i] += i * t;
                }
                static struct { int mass, other[15]; } body[64];
            #pragma acc parallel loop copy(body)
                for (int i = 0; i < 64; i++) body[i].mass = i;
                for (long start = cpu(); cpu() < start + 250; ) tabulate();
                long sum = 0;
                for (int i = 0; i < n; i++) sum += i * (a[i] + 3 * b[i] + small[i % 8] + body[i % 64].mass + table[i]);
                printf("%ld\\n", sum);
            }
            """;

    private static final Pattern NOTE = Pattern.compile("<div class=advice>(.*?)</div>");
    private static final Pattern PASTE = Pattern.compile("before line (\\d+).*?:(#pragma .*)");

    @Test
    void noKindOfAdviceChangesTheResult() throws Exception {
        Outcome before =
                accrun("--device=opencl", "--eager-copies", "--html", "advice.html", write("advice.c", PROGRAM));
        assertEquals(0, before.status(), before.errors());
        String notes = NOTE.matcher(Files.readString(file("advice.html")))
                .results()
                .map(note -> note.group(1).replaceAll("<[^>]*>", "").replace("&gt;", ">"))
                .collect(Collectors.joining("\n"));
        List<String> lines = new ArrayList<>(PROGRAM.lines().toList());

        assertInOrder(
                notes,
                "advice.c:23: this loop copies a, b, rule back and forth",
                "where the host uses a at line 25, put #pragma acc update self",
                "#pragma acc data copy(a[0:n], b[0:n]) copyin(rule[0:1])");
        lines.set(24, "#pragma acc update self(a[1:1])\n" + lines.get(24) + "\n#pragma acc update device(a[1:1])");

        assertInOrder(
                notes, "advice.c:29: this region is too small", "before line 28 and removing the directives in it");
        lines.set(28, "");

        assertInOrder(notes, "advice.c:7: this loop has no directive", "before line 7");

        assertInOrder(notes, "advice.c:34: body.mass is written uncoalesced", "give each member an array of its own");
        lines.set(31, "static struct { int mass[64], other[64][15]; } body;");
        lines.replaceAll(line -> line.replaceAll("body(\\[.*?])\\.mass", "body.mass$1"));

        for (MatchResult paste : PASTE.matcher(notes).results().toList()) {
            int at = Integer.parseInt(paste.group(1)) - 1;
            lines.set(at, paste.group(2) + "\n" + lines.get(at));
        }
        // A checked device has memory of its own, and a missing update is an error there.
        Outcome after = accrun("--check", "--device=multicore", write("advised.c", String.join("\n", lines)));
        assertEquals(0, after.status(), after.errors());
        assertEquals(before.output(), after.output());
        assertFalse(after.errors().contains("rule has no data clause"), after.errors());
    }
}
