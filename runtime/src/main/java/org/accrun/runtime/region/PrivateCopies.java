package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.data.Sizes;
import org.accrun.runtime.data.Transfers;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.Libc;
import org.jspecify.annotations.Nullable;

/** The device's copies of a region's private and firstprivate storage, which are made when a kernel needs them and never copied back. */
final class PrivateCopies implements Pieces.Sink {
    private static final class Storage {
        final Section section;
        final boolean initialised;

        @Nullable
        Mapping copy;

        Storage(Section section, boolean initialised) {
            this.section = section;
            this.initialised = initialised;
        }

        boolean holds(long address) {
            return section.start() <= address && address < section.end();
        }
    }

    private final List<Storage> storage = new ArrayList<>();
    private final List<Launch.PrivateSection> sections = new ArrayList<>();

    private final List<Long> named = new ArrayList<>();

    /** Host memory that is never touched. It gives each local array addresses that nothing else has. */
    private final List<Long> reserved = new ArrayList<>();

    /** Notes what the construct's clauses name, apart from scalars and pointers, which are variables like any other. */
    void bind(RegionVariables variables) {
        storage.clear();
        sections.clear();
        named.clear();
        Directive construct = variables.construct();
        List<Row> rows = construct.site().variables();
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            if (row.clause().isPrivate() && (row.dimensions() > 0 || isAggregate(variables, construct.address(row)))) {
                Pieces.of(construct, row, this);
                named.add(construct.address(row));
            }
        }
    }

    List<Launch.PrivateSection> sections() {
        return sections;
    }

    /** Whether a clause names an array or struct at this address, or a section through the pointer there. */
    boolean names(long variableAddress) {
        return named.contains(variableAddress);
    }

    long local(String name, long bytes, RegionContext context) {
        long start = Libc.malloc(bytes);
        if (start == 0) {
            throw Failure.machine("out of memory: the local array " + name + " needs " + Sizes.inWords(bytes));
        }
        reserved.add(start);
        storage.add(new Storage(context.section(name, new Extent(start, start + bytes), start, 0), false));
        if (context.variables().construct().site().kind() != Site.Kind.KERNELS) {
            sections.add(new Launch.PrivateSection(start, 0, bytes, false));
        }
        return start;
    }

    boolean covers(long address) {
        return holding(address) != null;
    }

    @Nullable
    Mapping existing(long address) {
        Storage found = holding(address);
        return found == null ? null : found.copy;
    }

    /** The copy at a device address, which an earlier kernel of the region has computed. */
    @Nullable
    Mapping onDevice(long address) {
        for (int i = 0; i < storage.size(); i++) {
            Mapping copy = storage.get(i).copy;
            if (copy != null && copy.contains(address - copy.shift(), address - copy.shift() + 1)) {
                return copy;
            }
        }
        return null;
    }

    /** The copy that the use's accesses belong in, or null if they are to shared storage. */
    @Nullable
    Mapping copyFor(PointerUse use, RegionContext context) {
        Storage found = holding(Reach.anchor(use));
        for (int i = 0; found == null && i < storage.size(); i++) {
            found = storage.get(i).section.base() == use.pointer && !Reach.isCertain(use) ? storage.get(i) : null;
        }
        if (found == null) {
            RegionVariables variables = context.variables();
            int variable = variables.containing(use.pointer);
            if (variable < 0 || variables.isShared(variable)) {
                return null;
            }
            found = new Storage(
                    context.section(
                            variables.use(variable).variable().name(),
                            variables.extent(variable),
                            variables.address(variable),
                            0),
                    true);
            storage.add(found);
        }
        if (found.copy == null) {
            found.copy = context.copy(found.section, found.initialised);
            if (found.initialised && !Transfers.takesAtOnce(found.section.bytes())) {
                context.queue().finish(); // the host may change the original as soon as the construct returns
            }
        }
        return found.copy;
    }

    void free(RegionContext context) {
        for (int i = 0; i < storage.size(); i++) {
            Mapping copy = storage.get(i).copy;
            if (copy != null) {
                context.memory().free(copy, context.queue());
            }
        }
        storage.clear();
        while (!reserved.isEmpty()) {
            Libc.free(reserved.removeLast());
        }
    }

    @Override
    public void piece(Row row, Pieces.Role role, long start, long bytes, long base, long elementBytes, long holder) {
        if (role == Pieces.Role.POINTERS) {
            throw Failure.program(Diagnostic.error(
                            row.position(),
                            "a private section cannot lead through pointers; make " + row.text()
                                    + " one contiguous array")
                    .about(row.text()));
        }
        if (role != Pieces.Role.RUN && bytes > 0) {
            boolean initialised = row.clause() == Clause.FIRSTPRIVATE;
            storage.add(new Storage(
                    new Section(row.text(), row.position(), start, bytes, base, elementBytes), initialised));
            sections.add(new Launch.PrivateSection(base, start - base, bytes, initialised));
        }
    }

    private @Nullable Storage holding(long address) {
        for (int i = 0; i < storage.size(); i++) {
            if (storage.get(i).holds(address)) {
                return storage.get(i);
            }
        }
        return null;
    }

    private static boolean isAggregate(RegionVariables variables, long address) {
        int variable = variables.containing(address);
        return variable >= 0 && variables.kind(variable) == HostVariable.Kind.AGGREGATE;
    }
}
