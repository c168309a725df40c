package org.accrun.frontend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.accrun.compiler.interpret.Interpreter;
import org.accrun.compiler.interpret.SimulatedMemory;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What analyses and messages rely on: directives, positions, names, and where statements stand. */
class LiftedShapeTest {
    @TempDir
    Path directory;

    private Program lift(String name, String source) throws IOException {
        return Compiled.program(Files.writeString(directory.resolve(name), source));
    }

    private static List<String> accesses(List<Stmt> body) {
        Set<String> found = new TreeSet<>();
        Consumer<Access> add = access -> found.add(access.name() + "/" + access.elementBytes());
        Trees.visitExpressions(body, expr -> {
            if (expr instanceof Expr.Load load) {
                add.accept(load.access());
            }
        });
        Compiled.statements(body, Stmt.Store.class).forEach(store -> add.accept(store.access()));
        return List.copyOf(found);
    }

    @Test
    void aScalarIsTemporaryWhereItCarriesNothingInOrOut() throws IOException {
        Program program = lift("temporaries.cpp", """
                void mayThrow();
                double f(int n, double *a) {
                    int i, j;
                    double t, last, sum = 0, caught = 0, *row;
                #pragma acc kernels
                    for (i = 0; i < n; i++)
                        for (j = 0; j < n; j++) { row = a + i * n; t = last = caught = row[j]; sum += t; }
                    for (i = 0; i < n; i++) a[i] = last;
                    try { mayThrow(); } catch (...) { return caught; }
                #pragma acc kernels
                    for (j = 0; j < n; j++) { t = last = a[j]; a[j] = t * last; }
                    return j;
                }
                void mayThrow() {}
                """);
        assertEquals(
                List.of(Set.of("i", "row", "t"), Set.of("t", "last")),
                program.regions().stream()
                        .map(region -> region.captures().stream()
                                .map(Region.Capture::variable)
                                .filter(variable -> variable.role() == HostVariable.Role.TEMPORARY)
                                .map(HostVariable::name)
                                .collect(Collectors.toSet()))
                        .toList());
    }

    private static int depth(List<Stmt> body) {
        return body.stream()
                .flatMap(statement -> Trees.bodies(statement).stream())
                .mapToInt(inner -> 1 + depth(inner))
                .max()
                .orElse(0);
    }

    @Test
    void loopsKeepTheirDirectivesAndLines() throws IOException {
        Region region = lift("loops.c", """
                static int limit(int n) { int m = 0; while (n--) m += 2; return m; }
                void f(int n, unsigned *a, unsigned top, double _Complex z) {
                #pragma acc kernels
                #pragma acc loop independent gang collapse(2) reduction(max:top) reduction(*:z)
                    for (int i = limit(n); i < n; i++)
                        for (int j = 0; j < n; j++) {
                #pragma acc loop seq
                            for (int k = 0; k < 0; k++) a[k] = 0;
                            while (a[j] > top) top++, z *= 2;
                        }
                }
                """).regions().getFirst();

        List<LoopSource> loops = Compiled.statements(region.body(), Stmt.Loop.class).stream()
                .map(Stmt.Loop::source)
                .toList();
        assertEquals(Region.Construct.KERNELS, region.construct());
        assertEquals(5, loops.getFirst().position().inlinedAt().line());
        assertEquals(
                List.of(1, 5, 6, 9),
                loops.stream()
                        .map(loop -> loop.position().line())
                        .filter(line -> line != 8)
                        .toList());
        assertNull(loops.getFirst().directive());
        assertNull(loops.getLast().directive());
        LoopDirective directive = loops.get(1).directive();
        assertEquals(LoopDirective.Mode.INDEPENDENT, directive.mode());
        assertEquals(Set.of(LoopDirective.Level.GANG), directive.levels());
        assertEquals(2, directive.collapse());
        assertEquals(
                List.of(Reduction.Operator.UMAX, Reduction.Operator.COMPLEX_MUL),
                directive.reductions().stream().map(Reduction::operator).toList());
        assertEquals(
                new Expr.Const(Type.I64, 2),
                ((Reduction.InMemory) directive.reductions().getLast()).count());
    }

    @Test
    void variablesAndAccessesHaveTheUsersNames() throws IOException {
        Program program = lift("names.cpp", """
                #include <vector>
                struct Grid { int n; double *cell; float edge[4]; } grid;
                struct Solver {
                    Grid *inner;
                    void run(int n, std::vector<short> &v, Grid *m, Grid *all) {
                        double rows[n];
                #pragma acc parallel loop
                        for (int i = 0; i < n; i++) rows[i] = grid.cell[i] + m->edge[i] + all[i].n + v[i] + inner->cell[i];
                    }
                };
                void use(Solver s, std::vector<short> &v) { s.run(1, v, 0, 0); }
                """);

        Region region = program.regions().getFirst();
        assertEquals(
                Set.of(
                        "n SCALAR 4",
                        "vla VALUE 8",
                        "rows AGGREGATE 0",
                        "m POINTER 8",
                        "all POINTER 8",
                        "v AGGREGATE 24",
                        "this VALUE 8"),
                region.captures().stream()
                        .map(Region.Capture::variable)
                        .map(variable -> variable.name() + " " + variable.kind() + " " + variable.bytes())
                        .collect(Collectors.toSet()));
        assertEquals(
                List.of(new Program.HostSymbol(
                        "grid", new HostVariable("grid", HostVariable.Kind.AGGREGATE, "Grid", 32))),
                program.symbols());
        List<String> accesses = accesses(region.body());
        assertTrue(
                accesses.containsAll(List.of("rows/8", "grid.cell/8", "m->edge/4", "all.n/32", "v/2", "inner->cell/8")),
                accesses.toString());
    }

    @Test
    void localsOfALoopBodyBelongToOneIteration() throws IOException {
        List<Stmt> body = lift("private.c", """
                void f(int n, double *a) {
                #pragma acc parallel loop
                    for (int i = 0; i < n; i++) {
                        double window[3], last;
                        for (int k = 0; k < n; k++) last = window[k] = a[i];
                        a[i] = window[i % 3] + last;
                    }
                            }
                """).regions().getFirst().body();

        Stmt.Loop outer = (Stmt.Loop) body.getLast();
        assertEquals(
                List.of("window"),
                outer.body().stream()
                        .filter(Stmt.Allocate.class::isInstance)
                        .map(s -> Trees.target(s).name())
                        .toList());
        assertEquals(
                List.of("i"),
                Trees.assigned(body.subList(0, body.size() - 1)).stream()
                        .map(Var::name)
                        .toList());
        Stmt.Loop inner = Compiled.statements(outer.body(), Stmt.Loop.class).getFirst();
        List<Stmt> after = outer.body()
                .subList(outer.body().indexOf(inner) + 1, outer.body().size());
        assertEquals(1, Compiled.statements(after, Stmt.Store.class).size());
        assertFalse(Trees.assigned(after).stream()
                .anyMatch(variable -> variable.name().equals("last")));
    }

    @Test
    void longSequencesOfBranchesStayFlat() throws IOException {
        String steps = IntStream.range(0, 400)
                .mapToObj(i -> "if (a[%d] > i) a[i] = %d; if (a[i] == %d) continue;\n".formatted(i, i, -i))
                .collect(Collectors.joining());
        List<Stmt> body = lift(
                        "flat.c", "void f(int *a) {\n#pragma acc kernels\nfor (int i = 0; i < 9; i++) {" + steps + "}}")
                .regions()
                .getFirst()
                .body();

        assertEquals(400, Compiled.statements(body, Stmt.Store.class).size());
        assertTrue(depth(body) < 60, "depth " + depth(body));
    }

    @Test
    void whatNoDeviceCanDoIsATrapThatNamesIt() throws IOException {
        List<Stmt> body = lift("traps.cpp", """
                #include <array>
                #include <cassert>
                #include <cstdio>
                #include <cstdlib>
                void f(std::array<int, 4> &a, int n) {
                #pragma acc serial
                    {
                        printf("%5s|%d%%|%s\\n", "a%", n, "b");
                        assert(n > 0);
                        if (n == 1) throw n;
                        if (n == 2) a[0] = rand();
                        if (n == 3) asm volatile("nop");
                        if (n == 4) fprintf(stdin, "x");
                        a.at(n) = 1;
                    }
                }
                """).regions().getFirst().body();

        assertEquals(
                "   a%%|%d%%|b\n",
                Compiled.statements(body, Stmt.Print.class).getFirst().format());
        assertEquals(
                Set.of(
                        "9 assertion failed: n > 0",
                        "10 an exception is thrown in a compute region",
                        "11 the function 'rand' is not available in a compute region",
                        "12 inline assembly is not available in a compute region",
                        "13 'fprintf' to another stream than stdout and stderr is not available in a compute region",
                        "14 std::out_of_range is thrown in a compute region"),
                Compiled.statements(body, Stmt.Trap.class).stream()
                        .map(trap -> trap.position().inUserCode().line() + " " + trap.message())
                        .collect(Collectors.toSet()));
    }

    @Test
    void callsReachOtherFilesStandInsAndLibm() throws IOException {
        Path other = Files.writeString(
                directory.resolve("other.c"), "int on_host(void) { return 1; } int on_device(void) { return 42; }");
        Path main = Files.writeString(directory.resolve("main.c"), """
                #include <math.h>
                #pragma acc routine seq bind("on_device")
                int on_host(void);
                double (*chosen)(double) = sqrt;
                void f(int *a) {
                #pragma acc serial
                    a[0] = on_host(), a[1] = chosen(9);
                }
                """);
        Program program = Compiled.program(main, other);

        assertEquals(
                new Expr.Const(Type.I32, 42),
                Compiled.statements(program.regions().getFirst().body(), Stmt.Store.class)
                        .getFirst()
                        .value());
        assertEquals(
                List.of("sqrt"),
                program.functions().stream().map(Function::name).toList());
        long root =
                new Interpreter(new SimulatedMemory()).call(program.functions().getFirst(), Double.doubleToLongBits(9));
        assertEquals(3, Double.longBitsToDouble(root));
    }
}
