package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;

/** What is private in one execution of a region and lies in memory: what its clauses name, and what is so by default. */
final class PrivateStorage {
    /**
     * A private array, struct, section or scalar.
     *
     * @param section the addresses by which the region reaches it
     * @param named a clause names it, and it is no scalar, so each gang has its own
     * @param inPlace those are the original's addresses, since the clause names a member and no variable
     */
    record Item(Section section, boolean initialised, boolean named, boolean inPlace) {}

    private final Surrogates surrogates = new Surrogates();
    private final List<Item> items = new ArrayList<>();

    /** For each variable, what is added to its address, and to its value if it points to a private section. */
    private long[] moves = new long[16];

    private long[] pointeeMoves = new long[16];
    private boolean[] named = new boolean[16];

    /** With {@code allInMemory}, scalars that a kernel would get by value have surrogates too. */
    void bind(RegionVariables variables, boolean allInMemory) {
        clear();
        if (moves.length < variables.count()) {
            moves = new long[variables.count()];
            pointeeMoves = new long[variables.count()];
            named = new boolean[variables.count()];
        }
        Directive construct = variables.construct();
        List<Row> rows = construct.site().variables();
        for (int i = 0; i < rows.size(); i++) {
            if (rows.get(i).clause().isPrivate()) {
                addNamed(rows.get(i), variables);
            }
        }
        for (int i = 0; i < variables.count(); i++) {
            if (!variables.isShared(i)
                    && variables.kind(i) != HostVariable.Kind.VALUE
                    && moves[i] == 0
                    && (allInMemory || variables.use(i).inMemory())) {
                String name = variables.use(i).variable().name();
                moves[i] = surrogates.make(variables.extent(i), true, name, construct.watch());
                long start = variables.address(i) + moves[i];
                if (pointeeMoves[i] != 0) {
                    HostMemory.setWord(start, HostMemory.word(start) + pointeeMoves[i]);
                    pointeeMoves[i] = 0;
                }
                items.add(new Item(
                        new Section(
                                name,
                                construct.site().position(),
                                start,
                                variables.extent(i).bytes(),
                                start,
                                0),
                        true,
                        false,
                        false));
            }
        }
    }

    private void addNamed(Row clause, RegionVariables variables) {
        Directive construct = variables.construct();
        int variable = variables.namedBy(construct, clause);
        boolean member = variable < 0 && variables.isReachable(construct, clause);
        boolean scalar =
                clause.dimensions() == 0 && variable >= 0 && variables.kind(variable) != HostVariable.Kind.AGGREGATE;
        if (scalar || (variable < 0 && !member)) {
            return;
        }
        Pieces.of(construct, clause, (row, role, start, bytes, base, elementBytes, _) -> {
            if (role == Pieces.Role.POINTERS) {
                throw Failure.program(Diagnostic.error(
                                row.position(),
                                "a private section cannot lead through pointers; make " + row.text()
                                        + " one contiguous array")
                        .about(row.text()));
            }
            if (role == Pieces.Role.RUN || bytes == 0) {
                return;
            }
            boolean initialised = row.clause() == Clause.FIRSTPRIVATE;
            long move = member
                    ? 0
                    : surrogates.make(new Extent(start, start + bytes), initialised, row.text(), construct.watch());
            if (!member) {
                named[variable] = true;
                (variables.kind(variable) == HostVariable.Kind.POINTER ? pointeeMoves : moves)[variable] = move;
            }
            items.add(new Item(
                    new Section(row.text(), row.position(), start + move, bytes, base + move, elementBytes),
                    initialised,
                    true,
                    member));
        });
    }

    /** Adds an array that the region declares. Its host memory is never touched, and gives it addresses that nothing else has. */
    Item addLocal(String name, long bytes, boolean forEachGang, RegionVariables variables) {
        long start = surrogates.make(
                new Extent(0, bytes), false, name, variables.construct().watch());
        items.add(new Item(
                new Section(name, variables.construct().site().position(), start, bytes, start, 0),
                false,
                forEachGang,
                false));
        return items.getLast();
    }

    List<Item> items() {
        return items;
    }

    long move(int variable) {
        return moves[variable];
    }

    long pointeeMove(int variable) {
        return pointeeMoves[variable];
    }

    /** Whether the variable is, or points to, what a clause names. */
    boolean isNamed(int variable) {
        return named[variable];
    }

    void clear() {
        if (!items.isEmpty()) {
            items.clear();
            Arrays.fill(moves, 0);
            Arrays.fill(pointeeMoves, 0);
            Arrays.fill(named, false);
            surrogates.free();
        }
    }
}
