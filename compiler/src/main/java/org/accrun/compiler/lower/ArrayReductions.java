package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.accrun.compiler.analysis.Operators;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.ExpandAddresses;
import org.accrun.compiler.pass.Offsets;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Schedule;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fastest place for each array or struct that a nest reduces. In the order of preference:
 *
 * <ol>
 *   <li>{@link ReducedVariables variables};
 *   <li>a {@link GroupCopies copy} in the group's memory for each thread;
 *   <li>atomic updates, for integers;
 *   <li>fewer such copies, at which threads take {@link Turns turns};
 *   <li>atomic updates, for floating sums. Only these may give other bits from one launch to the next;
 *   <li>a {@link ThreadCopies copy} in main memory for each thread.
 * </ol>
 */
final class ArrayReductions {
    static final int MOST_IN_REGISTERS = 64;

    /** With fewer copies the turns take longer than memory does. */
    private static final int FEWEST_COPIES = 16;

    /** For a section whose size only the launch knows. What lies beyond is updated in main memory. */
    private static final int BIN_BYTES = 16 * 1024;

    private final Schedule schedule;
    private final boolean repeatable;
    private final Group group;
    private final Names names;
    private final Set<Var> results;
    private final List<Reduction.InMemory> left;
    private final List<Workspace> workspaces = new ArrayList<>();
    private final List<Partial> partials = new ArrayList<>();
    private final List<Schedule.Bins> bins = new ArrayList<>();
    private final List<Stmt> begin = new ArrayList<>();
    private final List<Stmt> finish = new ArrayList<>();
    private List<Stmt> point;
    private @Nullable Turns turns;
    private boolean inStep = true;

    /** {@code results} are the variables that outlast the point, and {@code folded} puts in the constant inputs. */
    ArrayReductions(
            Nest nest,
            Specialisation specialisation,
            List<Stmt> point,
            Set<Var> results,
            UnaryOperator<Expr> folded,
            Group group) {
        this.schedule = specialisation.schedule();
        this.repeatable = specialisation.repeatable();
        this.group = group;
        this.names = nest.names();
        this.results = results;
        this.point = point;
        this.left = new ArrayList<>(of(nest, schedule));
        Map<Var, List<ReducedSection>> dynamic = new LinkedHashMap<>();
        sections(nest, folded)
                .forEach((root, sections) -> Offsets.of(this.point, root, names).ifPresent(normal -> {
                    this.point = ExpandAddresses.run(normal);
                    if (!inVariables(sections) && schedule.groupSize() > 1 && areUniform(root, sections)) {
                        dynamic.put(root, sections);
                    }
                }));
        if (!dynamic.isEmpty()) {
            place(dynamic);
        }
    }

    /** The reductions for which the threads of a schedule need copies. */
    static List<Reduction.InMemory> of(Nest nest, Schedule schedule) {
        return nest.top() instanceof Stmt.For top && !schedule.band().isEmpty()
                ? nest.member(top).inMemory().stream()
                        .filter(reduction ->
                                nest.roots().of(reduction.address()).stream().anyMatch(nest::writes))
                        .toList()
                : List.of();
    }

    private Map<Var, List<ReducedSection>> sections(Nest nest, UnaryOperator<Expr> folded) {
        Map<Var, List<ReducedSection>> sections = new LinkedHashMap<>();
        Set<Var> refused = new HashSet<>(Set.of(PointerRoots.LOADED));
        for (Reduction.InMemory reduction : left) {
            Set<Var> roots = nest.roots().of(reduction.address());
            Var root = roots.iterator().next();
            if (Offsets.past(reduction.address(), root) instanceof Expr start && reduction.element() != Type.F80) {
                sections.computeIfAbsent(root, _ -> new ArrayList<>())
                        .add(new ReducedSection(
                                reduction,
                                root,
                                folded.apply(start),
                                folded.apply(reduction.count()),
                                nest.objectBytes(root)));
            } else {
                refused.addAll(roots);
            }
        }
        sections.keySet().removeAll(refused);
        return sections;
    }

    private boolean inVariables(List<ReducedSection> sections) {
        boolean[] suits = {
            sections.stream().allMatch(section -> section.knownCount() >= 0)
                    && sections.stream().mapToLong(ReducedSection::knownCount).sum() + partials.size()
                            <= MOST_IN_REGISTERS
        };
        Offsets.visit(
                point,
                sections.getFirst().root(),
                (offset, type) -> suits[0] &=
                        sections.stream().allMatch(section -> ReducedVariables.suits(section, offset, type)));
        for (ReducedSection section : suits[0] ? sections : List.<ReducedSection>of()) {
            ReducedVariables variables = new ReducedVariables(section, names);
            point = variables.redirect(point);
            variables.partials().forEach(partial -> begin.addAll(partial.reset()));
            partials.addAll(variables.partials());
            finish.addAll(variables.fold(record(section), group));
        }
        return suits[0];
    }

    /** Whether one simple operator serves the whole root, and each access has the type of one of its sections. */
    private boolean areUniform(Var root, List<ReducedSection> sections) {
        Set<Type> types = new HashSet<>();
        Offsets.visit(point, root, (_, type) -> types.add(type));
        sections.forEach(section -> types.remove(section.type()));
        return types.isEmpty()
                && Operators.parts(operator(sections)) == 1
                && sections.stream().allMatch(section -> section.reduction().operator() == operator(sections));
    }

    private static Reduction.Operator operator(List<ReducedSection> sections) {
        return sections.getFirst().reduction().operator();
    }

    private void place(Map<Var, List<ReducedSection>> dynamic) {
        List<ReducedSection> all =
                dynamic.values().stream().flatMap(List::stream).toList();
        long copies = all.stream().anyMatch(section -> section.knownCount() < 0 || section.knownCount() > group.room())
                ? 0
                : Long.highestOneBit(group.room()
                        / all.stream().mapToLong(GroupCopies::bytesOfOne).sum());
        if (copies >= group.size()) {
            dynamic.values().forEach(this::inOwnCopies);
            return;
        }
        dynamic.values()
                .removeIf(sections -> updates(sections, (_, _, _) -> List.of()).isEmpty());
        boolean exact = all.stream().allMatch(section -> section.type().isInteger() && atomicOp(section) != null);
        if (!exact && copies >= FEWEST_COPIES && canWait(dynamic.keySet())) {
            Turns taken = new Turns((int) copies, names);
            dynamic.values().forEach(sections -> inTurns(sections, (int) copies, taken));
            turns = dynamic.isEmpty() ? null : taken;
        } else {
            dynamic.values().stream()
                    .filter(sections -> sections.stream()
                            .allMatch(section ->
                                    atomicOp(section) != null && (section.type().isInteger() || !repeatable)))
                    .forEach(this::atomically);
        }
    }

    private Optional<List<Stmt>> updates(List<ReducedSection> sections, Updates.Replacement replacement) {
        return Updates.replace(point, results, sections.getFirst().root(), operator(sections), replacement);
    }

    private void inOwnCopies(List<ReducedSection> sections) {
        List<GroupCopies> copies = copies(sections, group.size());
        Var root = sections.getFirst().root();
        Optional<List<Stmt>> updated = updates(
                sections,
                (offset, value, _) -> update(
                        copies,
                        offset,
                        value,
                        each -> each.section().update(each.cell(each.section().within(offset)), value, names)));
        inStep &= updated.isPresent();
        point = updated.orElseGet(() -> Trees.rewrite(point, stmt -> {
            Expr address = stmt instanceof Stmt.Store s
                    ? s.address()
                    : stmt instanceof Stmt.Assign(Var _, Expr.Load load) ? load.address() : null;
            if (address == null || !(Offsets.past(address, root) instanceof Expr offset)) {
                return List.of(stmt);
            }
            Type type = stmt instanceof Stmt.Store s
                    ? s.value().type()
                    : ((Stmt.Assign) stmt).target().type();
            return choice(
                    copies,
                    offset,
                    type,
                    List.of(stmt),
                    each -> Offsets.relocate(
                            List.of(stmt),
                            root,
                            (_, _) -> each.cell(each.section().within(offset))));
        }));
    }

    /** Each update needs variables of its own, so none may stand in a loop. */
    private boolean canWait(Set<Var> roots) {
        int[] count = {0};
        Predicate<Stmt> updates = stmt -> stmt instanceof Stmt.Store s && Exprs.reads(s.address(), roots);
        Trees.visit(point, stmt -> count[0] += updates.test(stmt) ? 1 : 0);
        return schedule instanceof Schedule.Boxes tiles
                && !tiles.turned()
                && !Trees.any(point, stmt -> Stmts.isLoop(stmt) && Trees.any(List.of(stmt), updates))
                && count[0] <= Turns.MOST_WAITING;
    }

    private void inTurns(List<ReducedSection> sections, int count, Turns taken) {
        List<GroupCopies> copies = copies(sections, count);
        point = updates(
                        sections,
                        (offset, value, distance) -> update(
                                copies,
                                offset,
                                value,
                                each -> taken.defer(
                                        each,
                                        each.section().within(offset),
                                        value,
                                        copies.size() == 1 && each.section().isWhole() ? distance : 0)))
                .orElseThrow();
    }

    private List<GroupCopies> copies(List<ReducedSection> sections, int count) {
        List<GroupCopies> copies = sections.stream()
                .map(section -> new GroupCopies(section, count, group, names))
                .toList();
        copies.forEach(each -> begin.addAll(each.clear()));
        begin.add(new Stmt.Barrier());
        finish.add(new Stmt.Barrier());
        copies.forEach(each -> finish.addAll(each.fold(record(each.section()))));
        return copies;
    }

    /** An update outside all sections is made where the program makes it. */
    private List<Stmt> update(
            List<GroupCopies> copies,
            Expr offset,
            Expr value,
            java.util.function.Function<GroupCopies, List<Stmt>> inside) {
        ReducedSection like = copies.stream()
                .map(GroupCopies::section)
                .filter(section -> section.type() == value.type())
                .findFirst()
                .orElseThrow();
        return choice(
                copies, offset, value.type(), like.update(new Expr.Offset(like.root(), offset), value, names), inside);
    }

    private static List<Stmt> choice(
            List<GroupCopies> copies,
            Expr offset,
            Type type,
            List<Stmt> outside,
            java.util.function.Function<GroupCopies, List<Stmt>> inside) {
        List<Stmt> chosen = outside;
        for (GroupCopies each : copies.reversed()) {
            if (each.section().type() == type) {
                chosen = List.of(new Stmt.If(
                        each.section().isWhole() ? Exprs.TRUE : each.section().holds(offset),
                        inside.apply(each),
                        chosen));
            }
        }
        return chosen;
    }

    private static @Nullable AtomicOp atomicOp(ReducedSection section) {
        return switch (section.reduction().operator()) {
            case ADD, AND, OR, XOR, SMIN, SMAX, UMIN, UMAX ->
                section.type().bytes() < 4
                        ? null
                        : AtomicOp.valueOf(section.reduction().operator().name());
            default -> null;
        };
    }

    private void atomically(List<ReducedSection> sections) {
        ReducedSection first = sections.getFirst();
        AtomicOp op = Objects.requireNonNull(atomicOp(first));
        point = updates(
                        sections,
                        (offset, value, _) -> List.of(new Stmt.Atomic(
                                names.temporary(value.type()),
                                op,
                                new Expr.Offset(first.root(), offset),
                                value,
                                Access.INTERNAL)))
                .orElseThrow();
        for (ReducedSection section : sections) {
            left.remove(section.reduction());
            long room = group.room()
                    - bins.stream()
                            .mapToLong(each -> (long) each.count() * each.type().bytes() + 16)
                            .sum();
            long count = section.knownCount() < 0
                    ? Math.min(BIN_BYTES, room / 2) / section.type().bytes()
                    : section.knownCount();
            if (section.start() instanceof Expr.Const start
                    && count > 0
                    && count <= room / section.type().bytes()) {
                bins.add(new Schedule.Bins(
                        section.root(), start.bits(), (int) count, section.type(), op, operator(sections)));
            }
        }
    }

    /** Where this group leaves what it has made of the section. */
    private Expr record(ReducedSection section) {
        left.remove(section.reduction());
        workspaces.add(Workspace.of(new Workspace.Reduced(section.reduction()), group.size(), names));
        return workspaces.getLast().own(group);
    }

    List<Stmt> point() {
        return point;
    }

    /** The reductions that have found no place here. */
    List<Reduction.InMemory> left() {
        return left;
    }

    List<Workspace> workspaces() {
        return workspaces;
    }

    List<Partial> partials() {
        return partials;
    }

    List<Schedule.Bins> bins() {
        return bins;
    }

    @Nullable
    Turns turns() {
        return turns;
    }

    /** Whether a thread may still run several iterations statement by statement. */
    boolean inStep() {
        return inStep;
    }

    /** The kernel's body, of which {@code mapped} runs the points. */
    List<Stmt> around(List<Stmt> mapped) {
        return Stmts.concat(Stmts.concat(begin, mapped), finish);
    }
}
