package org.accrun.compiler.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.DeviceType;
import org.accrun.compiler.pass.LinkRegion;
import org.accrun.compiler.pass.Pipeline;
import org.accrun.compiler.pass.PromoteScalars;

/** A region in the form that all its launches start from: linked, with its scalars in variables and its loops counted. */
public final class PreparedRegion {
    /** The variable that holds part of a scalar or pointer of the host, which is named by its index in the facts. */
    public record Part(int owner, long offset, Var variable, boolean written) {}

    private final Region region;
    private final Names names = Names.fresh();
    private final Var deviceType = names.variable("device_type", Type.I32);
    private final List<Var> addresses = new ArrayList<>();
    private final Map<Var, Integer> functionAddresses = new LinkedHashMap<>();
    private final Map<Var, String> tables = new HashMap<>();
    private final List<Part> parts = new ArrayList<>();
    private final List<Function> functions;
    private final List<Stmt> body;
    private final RegionFacts facts;
    private final boolean variesByDevice;
    private final boolean wideAtomics;
    private final boolean extended;
    private final boolean doubles;

    public PreparedRegion(Program program, Region region) {
        this(program, region, Set.of());
    }

    /** {@code aliased} are the indexes of the scalars and pointers that stay in memory, because a pointer may lead to them. */
    public PreparedRegion(Program program, Region region, Set<Integer> aliased) {
        this.region = region;
        LinkRegion.Linked linked = LinkRegion.run(program, region, names);
        this.wideAtomics = linked.wideAtomics();
        List<RegionFacts.Use> uses = listVariables(program, linked);
        List<Var> scalars = new ArrayList<>();
        List<Var> aggregates = new ArrayList<>();
        for (int i = 0; i < uses.size(); i++) {
            HostVariable.Kind kind = uses.get(i).variable().kind();
            if ((kind == HostVariable.Kind.SCALAR || kind == HostVariable.Kind.POINTER) && !aliased.contains(i)) {
                scalars.add(addresses.get(i));
            } else if (kind == HostVariable.Kind.AGGREGATE && !aliased.contains(i)) {
                aggregates.add(addresses.get(i));
            }
        }
        List<Stmt> simple = Pipeline.simplify(linked.body(), Set.of(), names);
        scalars.addAll(ScratchObjects.among(aggregates, simple));
        PromoteScalars.Promoted promoted = PromoteScalars.run(simple, scalars, names);
        Set<Var> assigned = Trees.assigned(promoted.body());
        promoted.parts()
                .forEach(part -> parts.add(new Part(
                        addresses.indexOf(part.object()),
                        part.offset(),
                        part.variable(),
                        assigned.contains(part.variable()))));
        this.functions = linked.functions().stream()
                .map(f -> f.withBody(Pipeline.simplify(f.body(), Set.of(), names)))
                .toList();
        this.body = Pipeline.prepare(DeviceType.answer(promoted.body(), deviceType), results(_ -> true), names);
        this.variesByDevice = Trees.any(
                body,
                stmt -> Stmts.isLoop(stmt)
                        && Stmts.source(stmt).directive() instanceof LoopDirective d
                        && !d.deviceModes().isEmpty());
        List<Stmt> all = new ArrayList<>(promoted.body());
        functions.forEach(function -> all.addAll(function.body()));
        this.extended = computesWith(all, Type.F80);
        this.doubles = computesWith(all, Type.F64);
        this.facts = new FindFacts(region.construct(), body, addresses, parts, results(_ -> true))
                .complete(uses, Trees.read(promoted.body()), Trees.any(all, PreparedRegion::tellsDevices));
    }

    private static boolean tellsDevices(Stmt stmt) {
        return (stmt instanceof Stmt.Trap trap && trap.message().endsWith(Stmt.Trap.UNAVAILABLE))
                || Trees.expressions(stmt).stream()
                        .anyMatch(expr -> Trees.any(expr, Exprs.query(Expr.Question.DEVICE_TYPE)::equals));
    }

    private List<RegionFacts.Use> listVariables(Program program, LinkRegion.Linked linked) {
        List<RegionFacts.Use> uses = new ArrayList<>();
        addresses.addAll(linked.captures());
        region.captures()
                .forEach(capture -> uses.add(new RegionFacts.Use(capture.variable(), -1, false, false, false, null)));
        for (int i = 0; i < program.symbols().size(); i++) {
            Program.HostSymbol symbol = program.symbols().get(i);
            Var address = linked.symbols().get(symbol.name());
            if (address != null && symbol.variable() == null) {
                functionAddresses.put(address, i);
            } else if (address != null && symbol.variable() != null) {
                addresses.add(address);
                if (!symbol.contents().isEmpty()) {
                    tables.put(address, symbol.contents());
                }
                uses.add(new RegionFacts.Use(symbol.variable(), i, false, false, false, null));
            }
        }
        return uses;
    }

    public Region region() {
        return region;
    }

    public RegionFacts facts() {
        return facts;
    }

    /** For each variable of the facts, the one that holds its address, or its value if it is passed as one. */
    public List<Var> addresses() {
        return addresses;
    }

    /** The variables that hold the address of a function, each with the index of its symbol. */
    public Map<Var, Integer> functionAddresses() {
        return functionAddresses;
    }

    /** The variable that holds the device's {@code acc_device_t}. */
    public Var deviceType() {
        return deviceType;
    }

    public List<Part> parts() {
        return parts;
    }

    /** The parts that are written, of the variables whose changes the program sees. */
    public Set<Var> results(java.util.function.IntPredicate shared) {
        return parts.stream()
                .filter(part -> part.written() && shared.test(part.owner()))
                .map(Part::variable)
                .collect(Collectors.toSet());
    }

    public List<Stmt> body() {
        return body;
    }

    /** Whether a loop's mode depends on the type of the device. */
    public boolean variesByDevice() {
        return variesByDevice;
    }

    /** The body on a device that goes by these names. */
    List<Stmt> body(List<String> deviceNames) {
        return !variesByDevice || deviceNames.isEmpty()
                ? body
                : Trees.rewrite(
                        body,
                        stmt -> List.of(Trees.mapSource(
                                stmt,
                                source -> source.directive() instanceof LoopDirective d
                                        ? new LoopSource(source.position(), d.forDevice(deviceNames))
                                        : source)));
    }

    public List<Function> functions() {
        return functions;
    }

    /** Whether it computes with {@code long double}. A kernel would do that in {@code double}. */
    public boolean isExtended() {
        return extended;
    }

    public boolean hasDoubles() {
        return doubles;
    }

    private static boolean computesWith(List<Stmt> body, Type type) {
        return Trees.any(
                body,
                stmt -> Trees.expressions(stmt).stream()
                        .anyMatch(expr -> Trees.any(expr, part -> part.type() == type)));
    }

    /** Whether it has operations that are atomic only as long as no two iterations meet in them. */
    public boolean hasWideAtomics() {
        return wideAtomics;
    }

    Map<Var, String> tables() {
        return tables;
    }

    Names names() {
        return names;
    }
}
