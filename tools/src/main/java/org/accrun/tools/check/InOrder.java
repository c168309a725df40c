package org.accrun.tools.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.RunGangsRedundantly;
import org.accrun.compiler.plan.Marking;
import org.accrun.compiler.plan.PreparedRegion;
import org.accrun.runtime.launch.Launch;
import org.jspecify.annotations.Nullable;

/** A region's IR, ready to run with its loops in order. It runs one launch at a time. */
final class InOrder {
    /** A function that stays a call. */
    record Callee(List<Var> parameters, Statements.Action body) {}

    /** The final value of part of a variable that the program sees. */
    record Result(PreparedRegion.Part part, long bits, double error) {}

    /** A variable whose first value is at fault, should the region read it. */
    private record Suspect(long bits, Consumer<Position> report) {}

    private final PreparedRegion region;
    private final List<AccessSite> sites = new ArrayList<>();
    private final Set<Var> parts;
    private final Map<String, Callee> callees = new HashMap<>();
    private final Map<Var, Suspect> suspects = new HashMap<>();
    private final Statements.Action body;
    private final int variables;
    private final boolean numbersPointers;
    private final boolean countsGangs;
    private @Nullable LaunchMemory memory;

    /** {@code aliased} are the scalars that stay in memory. */
    InOrder(Program program, int index, Set<Integer> aliased) {
        this.region = new PreparedRegion(program, program.regions().get(index), aliased);
        this.parts = region.parts().stream().map(PreparedRegion.Part::variable).collect(Collectors.toSet());
        List<Stmt> all = new ArrayList<>(region.body());
        Set<Var> used = new HashSet<>(parts);
        used.addAll(region.addresses());
        used.addAll(region.functionAddresses().keySet());
        used.add(region.deviceType());
        for (Function function : region.functions()) {
            all.addAll(function.body());
            used.addAll(function.parameters());
        }
        used.addAll(Trees.variables(all));
        this.variables = used.stream().mapToInt(Var::id).max().orElse(0) + 1;
        Set<Var> read = Trees.read(all);
        read.addAll(parts);
        Statements statements = new Statements(this, read);
        this.body = statements.compile(region.body());
        region.functions()
                .forEach(f -> callees.put(f.name(), new Callee(f.parameters(), statements.compile(f.body()))));
        this.numbersPointers = Trees.any(
                all,
                stmt -> Trees.expressions(stmt).stream()
                        .anyMatch(e -> !PointerRoots.numbered(e).isEmpty()));
        Names names = Names.after(all, used);
        List<Var> counts =
                Stream.generate(() -> names.temporary(Type.I32)).limit(3).toList();
        this.countsGangs = region.region().construct() == Region.Construct.PARALLEL
                && !RunGangsRedundantly.run(region.body(), counts, Set.of(), position(), names)
                        .equals(region.body());
    }

    /** Runs the region against {@code launchMemory}, and returns what it leaves in variables. */
    List<Result> run(Launch launch, LaunchMemory launchMemory) {
        memory = launchMemory;
        Frame frame = start(launch);
        if (numbersPointers || (countsGangs && (launch.gangs(1) > 1 || launch.gangs(2) > 1 || launch.gangs(3) > 1))) {
            launchMemory.doubt();
        }
        try {
            body.run(frame);
        } catch (Statements.Trapped _) {
            launchMemory.doubt();
        } finally {
            memory = null;
            suspects.clear();
        }
        return region.parts().stream()
                .filter(part -> part.written() && launch.isShared(part.owner()))
                .map(part -> new Result(
                        part,
                        frame.values[part.variable().id()],
                        frame.errors[part.variable().id()]))
                .toList();
    }

    private Frame start(Launch launch) {
        Frame frame = new Frame(variables);
        BiConsumer<Var, Long> set =
                (variable, bits) -> frame.set(variable.id(), frame.exact(variable.type(), bits), frame);
        set.accept(region.deviceType(), (long) launch.device().target().deviceType());
        region.functionAddresses().forEach((variable, symbol) -> set.accept(variable, launch.symbolAddress(symbol)));
        for (int i = 0; i < region.addresses().size(); i++) {
            set.accept(region.addresses().get(i), launch.address(i));
        }
        for (PreparedRegion.Part part : region.parts()) {
            Type type = part.variable().type();
            long bits = launch.readVariable(part.owner(), part.offset(), type);
            set.accept(part.variable(), bits);
            if (launch.isShared(part.owner())
                    && memory().variableRead(launch.address(part.owner()) + part.offset(), type, bits)
                            instanceof Consumer<Position> report) {
                suspects.put(part.variable(), new Suspect(bits, report));
            }
        }
        return frame;
    }

    void partRead(Var part, Frame frame, Position place) {
        if (!suspects.isEmpty()
                && suspects.remove(part) instanceof Suspect suspect
                && frame.values[part.id()] == suspect.bits()) {
            suspect.report().accept(place);
        }
    }

    boolean isPart(Var variable) {
        return parts.contains(variable);
    }

    /** Whether the user, and not the compiler, answers for the independence of a loop's iterations. */
    boolean isVouchedFor(Stmt loop) {
        return Marking.of(Stmts.source(loop), region.region().construct()) == Marking.INDEPENDENT
                && !(region.hasWideAtomics() && Trees.any(List.of(loop), Stmt.Atomic.class::isInstance));
    }

    AccessSite site(Access access, Type type, boolean writes, boolean atomic, boolean copiesBytes) {
        sites.add(new AccessSite(sites.size() + 1, access, position(), type, writes, atomic, copiesBytes));
        return sites.getLast();
    }

    /** The site that made a stamp. */
    AccessSite siteOf(long stamp) {
        return sites.get(Iterations.site(stamp) - 1);
    }

    /** Lets go of the memory of the last launch. */
    void forgetLaunch() {
        sites.forEach(AccessSite::forget);
    }

    Callee callee(String name) {
        return Objects.requireNonNull(callees.get(name));
    }

    LaunchMemory memory() {
        return Objects.requireNonNull(memory);
    }

    RegionFacts facts() {
        return region.facts();
    }

    Position position() {
        return region.region().position();
    }

    /** The element at an address, as the user would write it. {@code origin} is where element 0 lies. */
    Element element(AccessSite site, long address, long origin) {
        String name = site.name();
        long bytes = site.access.elementBytes();
        Optional<HostVariable> variable = facts().variables().stream()
                .map(RegionFacts.Use::variable)
                .filter(v -> v.name().equals(name.replaceFirst("\\..*", "")))
                .findFirst();
        List<Long> lengths = Pattern.compile("\\[(\\d+)]")
                .matcher(variable.map(HostVariable::typeName).orElse(""))
                .results()
                .map(length -> Long.valueOf(length.group(1)))
                .toList();
        boolean pointer = variable.isEmpty() || variable.get().kind() == HostVariable.Kind.POINTER;
        if (bytes > 0 && Notation.of(site.access.position()) == Notation.FORTRAN) {
            return variable.filter(HostVariable::hasDimensions).isPresent()
                    ? Element.somewhereIn("`" + name + "`")
                    : Element.of(name);
        } else if (bytes == 0
                || site.access.name().isEmpty()
                || (!pointer && lengths.isEmpty() && !variable.get().typeName().contains("["))) {
            return site.access.name().isEmpty() ? Element.somewhereIn(name) : Element.of(name);
        }
        long index = Math.floorDiv(address - origin, bytes);
        String subscripts = "";
        for (long length : lengths.subList(pointer || lengths.isEmpty() ? 0 : 1, lengths.size())
                .reversed()) {
            subscripts = "[" + Math.floorMod(index, length) + "]" + subscripts;
            index = Math.floorDiv(index, length);
        }
        return Element.of(name + "[" + index + "]" + subscripts);
    }
}
