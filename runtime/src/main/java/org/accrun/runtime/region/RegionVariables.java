package org.accrun.runtime.region;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** The host's variables in one execution of a region, and the data attribute that OpenACC gives each. It is reused. */
public final class RegionVariables {
    private final HostProgram program;
    private final List<Directive> constructs;
    private List<RegionFacts.Use> uses = List.of();
    private long[] addresses = new long[16];
    private long[] sizes = new long[16];
    private boolean[] shared = new boolean[16];
    private final Key key = new Key();
    private final IdentityHashMap<RegionFacts, Memos<Attributes>> known = new IdentityHashMap<>();
    private @Nullable Attributes attributes;

    /** What follows from where the variables lie, and from the constructs that the thread is in. */
    private static final class Attributes {
        final long[] key;
        final boolean[] shared;
        long passedByValue;

        @Nullable
        Aliases aliases;

        Attributes(long[] key, int count) {
            this.key = key;
            this.shared = new boolean[count];
        }
    }

    /** {@code constructs} are those that the thread is in, as it enters and leaves them, the innermost last. */
    public RegionVariables(HostProgram program, List<Directive> constructs) {
        this.program = program;
        this.constructs = constructs;
    }

    /** {@code captures} is the address of the pairs that {@code __accrun_launch} is given. */
    public void bind(RegionFacts facts, long captures) {
        uses = facts.variables();
        if (addresses.length < uses.size()) {
            addresses = new long[uses.size()];
            sizes = new long[uses.size()];
        }
        key.clear();
        for (int i = 0; i < uses.size(); i++) {
            RegionFacts.Use use = uses.get(i);
            boolean captured = use.symbol() < 0;
            addresses[i] = captured ? HostMemory.word(captures + 16L * i) : program.symbol(use.symbol());
            sizes[i] = Math.max(use.variable().bytes(), captured ? HostMemory.word(captures + 16L * i + 8) : 0);
            key.add(addresses[i]);
            key.add(sizes[i]);
        }
        describeConstructs();
        Memos<Attributes> memos = known.computeIfAbsent(facts, _ -> new Memos<>());
        Attributes found = memos.get(key.hash());
        if (found == null || !key.is(found.key)) {
            found = findAttributes();
            memos.put(key.hash(), found);
        }
        attributes = found;
        shared = found.shared;
    }

    private void describeConstructs() {
        key.add(program.declarations().count());
        for (int depth = 0; depth < constructs.size(); depth++) {
            Directive directive = constructs.get(depth);
            key.add(directive.site().number());
            List<Row> rows = directive.site().variables();
            for (int i = 0; i < rows.size(); i++) {
                if (rows.get(i).dimensions() == 0) {
                    key.add(directive.address(rows.get(i)));
                }
            }
        }
    }

    private Attributes findAttributes() {
        Attributes found = new Attributes(key.copy(), uses.size());
        for (int i = 0; i < uses.size(); i++) {
            found.shared[i] = attribute(i);
            if (kind(i) == HostVariable.Kind.CONSTANT && use(i).symbol() >= 0) {
                program.noteConstant(extent(i));
            }
        }
        if (construct().site().has(Clause.DEFAULT_NONE)) {
            requireClauses();
        }
        List<Row> rows = construct().site().variables();
        for (int i = 0; i < Math.min(rows.size(), Long.SIZE); i++) {
            found.passedByValue |= isPassedByValue(rows.get(i)) ? 1L << i : 0;
        }
        return found;
    }

    private boolean isPassedByValue(Row row) {
        int variable = row.dimensions() == 0 && row.modifiers().isEmpty() ? namedBy(construct(), row) : -1;
        return variable >= 0
                && kind(variable) == HostVariable.Kind.SCALAR
                && !use(variable).inMemory()
                && construct().bytes(row) == sizes[variable]
                && (row.clause().copiesOut()
                        || (row.clause() == Clause.COPYIN && !use(variable).written()));
    }

    /**
     * A bit for each of the construct's first rows that copies a scalar which kernels get as an argument, and give back as a
     * result. Such a clause needs no memory on the device.
     */
    long passedByValue() {
        return aliases().found().isEmpty() ? Objects.requireNonNull(attributes).passedByValue : 0;
    }

    Aliases aliases() {
        Attributes own = Objects.requireNonNull(attributes);
        own.aliases = own.aliases == null ? new Aliases(this) : own.aliases;
        return own.aliases;
    }

    /** The compute construct. */
    Directive construct() {
        return constructs.getLast();
    }

    int count() {
        return uses.size();
    }

    RegionFacts.Use use(int variable) {
        return uses.get(variable);
    }

    HostVariable.Kind kind(int variable) {
        return uses.get(variable).variable().kind();
    }

    long address(int variable) {
        return addresses[variable];
    }

    Extent extent(int variable) {
        return new Extent(addresses[variable], addresses[variable] + sizes[variable]);
    }

    boolean isShared(int variable) {
        return shared[variable];
    }

    /** The variable whose storage holds the address, or -1. */
    int containing(long address) {
        for (int i = 0; i < uses.size(); i++) {
            if (addresses[i] <= address && address < addresses[i] + sizes[i] && kind(i) != HostVariable.Kind.VALUE) {
                return i;
            }
        }
        return -1;
    }

    /** The allocation or variable that holds the address. A reference may name a part of either. */
    @Nullable
    Extent storageOf(long address) {
        Extent storage = program.storageOf(address);
        for (int i = 0; i < uses.size(); i++) {
            if (addresses[i] <= address
                    && address < addresses[i] + sizes[i]
                    && kind(i) != HostVariable.Kind.VALUE
                    && (storage == null || !storage.contains(addresses[i], addresses[i] + sizes[i]))) {
                storage = extent(i);
            }
        }
        return storage;
    }

    boolean takesSurrogates() {
        return program.takesSurrogates();
    }

    /** The variable that a row names as a whole or takes a section of, or -1. Two references may have one address. */
    int namedBy(Directive directive, Row row) {
        int found = -1;
        for (int i = 0; i < uses.size(); i++) {
            // A false `if` leaves the addresses of its construct's data clauses unevaluated.
            if (kind(i) != HostVariable.Kind.VALUE
                    && (directive.address(row) == addresses[i] || directive.address(row) == 0)) {
                if (row.isName(use(i).variable().name())) {
                    return i;
                }
                // A data clause holds for the storage, under whatever name.
                found = !row.clause().isPrivate() && directive.address(row) != 0 && directive.bytes(row) >= sizes[i]
                        ? i
                        : found;
            }
        }
        return found;
    }

    /** Whether a row names a member of one of the region's variables, or of what one points to. */
    boolean isReachable(Directive directive, Row row) {
        return objectHolding(directive.address(row)) >= 0
                || uses.stream().anyMatch(use -> row.startsWith(use.variable().name()));
    }

    /** The struct, or the object of {@code this}, that holds the address, or -1. */
    int objectHolding(long address) {
        for (int i = 0; i < uses.size(); i++) {
            boolean object = kind(i) == HostVariable.Kind.VALUE
                    || (kind(i) == HostVariable.Kind.AGGREGATE
                            && !use(i).variable().hasDimensions());
            if (object && addresses[i] <= address && address < addresses[i] + sizes[i]) {
                return i;
            }
        }
        return -1;
    }

    boolean hasName(String name) {
        return uses.stream().anyMatch(use -> use.variable().name().equals(name));
    }

    /** Whether a variable lies in the section or points into it. If none does, only pointers in data lead there. */
    boolean leadsInto(Section section) {
        for (int i = 0; i < uses.size(); i++) {
            long address = kind(i) == HostVariable.Kind.POINTER ? HostMemory.word(addresses[i]) : addresses[i];
            if (address == section.base() || section.extent().contains(address, address + 1)) {
                return true;
            }
        }
        return false;
    }

    /** The pointer variable that has this value. */
    @Nullable
    HostVariable holder(long pointer) {
        for (int i = 0; i < uses.size(); i++) {
            if (kind(i) == HostVariable.Kind.POINTER && HostMemory.word(addresses[i]) == pointer) {
                return use(i).variable();
            }
        }
        return null;
    }

    /** Whether the specification itself copies what the pointer leads to: an object through {@code this}, or a reduced array. */
    boolean impliesCopy(long pointer) {
        for (int i = 0; i < uses.size(); i++) {
            boolean reducedTarget = use(i).reduced()
                    && kind(i) == HostVariable.Kind.POINTER
                    && HostMemory.word(addresses[i]) == pointer;
            if (reducedTarget || (addresses[i] == pointer && kind(i) != HostVariable.Kind.POINTER)) {
                return true;
            }
        }
        return hasClause(Clause.REDUCTION, pointer) || hasClause(Clause.NO_CREATE, pointer);
    }

    /** Whether a construct that the thread is in has this clause for the pointer's target. */
    boolean hasClause(Clause clause, long pointer) {
        for (int depth = 0; depth < constructs.size(); depth++) {
            Directive directive = constructs.get(depth);
            List<Row> rows = directive.site().has(clause) ? directive.site().variables() : List.of();
            for (int i = 0; i < rows.size(); i++) {
                if (rows.get(i).clause() == clause && directive.base(rows.get(i)) == pointer) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean attribute(int variable) {
        RegionFacts.Use use = use(variable);
        HostVariable.Kind kind = use.variable().kind();
        if (kind == HostVariable.Kind.VALUE || use.variable().role() == HostVariable.Role.TEMPORARY) {
            return false;
        }
        Row own = naming(construct(), variable);
        if (own != null) {
            return !own.clause().isPrivate();
        }
        Site.Kind construct = construct().site().kind();
        if (kind == HostVariable.Kind.AGGREGATE
                || kind == HostVariable.Kind.CONSTANT
                || use.reduced()
                || construct == Site.Kind.KERNELS
                || construct == Site.Kind.OMP_PARALLEL
                || program.declarations().names(addresses[variable])) {
            return true;
        }
        for (int depth = 0; depth < constructs.size() - 1; depth++) {
            if (constructs.get(depth).site().encloses(construct().site())
                    && naming(constructs.get(depth), variable) != null) {
                return true;
            }
        }
        RegionFacts.Accumulation accumulation = use.accumulation();
        if (accumulation != null) {
            String name = use.variable().name();
            program.messages()
                    .beyondSpecification(
                            accumulation.loop(),
                            name,
                            "this loop accumulates into " + name
                                    + ", which has no reduction clause, so other compilers lose the result; add "
                                    + accumulation.clause());
        } else if (use.written() && use.variable().role() == HostVariable.Role.RESULT) {
            tellOfLostValue(use.variable().name());
        }
        return accumulation != null;
    }

    /** The specification asks for this, so it is no warning. */
    private void tellOfLostValue(String name) {
        Position position = construct().site().position();
        if (program.messages().isFirstAbout(position, name)) {
            program.messages()
                    .tell(Diagnostic.note(
                                    position,
                                    name
                                            + " is firstprivate here, so the code that reads it later does not see what this region assigns; add copy("
                                            + name + ") or a reduction if it should")
                            .about(name));
        }
    }

    /** The row that names the variable itself, as opposed to what it points to. */
    private @Nullable Row naming(Directive directive, int variable) {
        List<Row> rows = directive.site().variables();
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            if ((directive.address(row) == addresses[variable] || directive.address(row) == 0)
                    && row.dimensions() == 0
                    && row.clause() != Clause.DEVICEPTR
                    && namedBy(directive, row) == variable) {
                return row;
            }
        }
        return null;
    }

    /** Globals may be a callee's, and a scalar that is assigned may be a loop's variable, so those are not checked. */
    private void requireClauses() {
        for (int i = 0; i < uses.size(); i++) {
            RegionFacts.Use use = use(i);
            boolean exempt =
                    switch (kind(i)) {
                        case VALUE, CONSTANT -> true;
                        case SCALAR -> use.written();
                        case POINTER, AGGREGATE -> false;
                    };
            String name = use.variable().name();
            if (!exempt && use.symbol() < 0 && !use.reduced() && !isNamed(name, extent(i))) {
                String clause = kind(i) == HostVariable.Kind.SCALAR
                                && construct().site().kind() != Site.Kind.KERNELS
                        ? "firstprivate("
                        : "copy(";
                String message = name + " has no data clause, which default(none) requires; add one such as " + clause
                        + (kind(i) == HostVariable.Kind.POINTER
                                ? Notation.of(construct().site().position()).leading(name, "n")
                                : name)
                        + ")";
                throw Failure.program(
                        Diagnostic.error(construct().site().position(), message).about(name));
            }
        }
    }

    private boolean isNamed(String name, Extent storage) {
        for (Directive directive : constructs) {
            for (Row row : directive.site().variables()) {
                if (row.startsWith(name) || storage.contains(directive.address(row), directive.address(row) + 1)) {
                    return true;
                }
            }
        }
        return false;
    }
}
