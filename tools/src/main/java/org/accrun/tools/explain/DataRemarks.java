package org.accrun.tools.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.PreparedRegion;
import org.accrun.tools.source.Remark;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Statement;

/** What happens to the variables of a region that no clause names. */
final class DataRemarks {
    private final PreparedRegion region;
    private final Position position;

    /** The construct's own directive, the data constructs around it, and the {@code declare} directives in scope. */
    private final List<Statement> directives;

    DataRemarks(PreparedRegion region, Sources sources) {
        this.region = region;
        this.position = region.region().position();
        SourceFile file = sources.file(position.file());
        this.directives = Stream.concat(
                        file.around(position.line()).reversed().stream().filter(statement -> !statement.isLoop()),
                        file.statements().stream().filter(statement -> declares(statement, file)))
                .toList();
    }

    private boolean declares(Statement statement, SourceFile file) {
        return statement.text().startsWith("acc declare")
                && statement.line() < position.line()
                && file.definitionAround(statement.line())
                        .filter(function -> function.end() < position.line())
                        .isEmpty();
    }

    /** Whether the program sees what the region assigns to a variable. */
    boolean isShared(int variable) {
        RegionFacts.Use use = region.facts().variables().get(variable);
        return use.variable().role() != HostVariable.Role.TEMPORARY
                && clause(use.variable().name())
                        .map(clause -> !clause.matches("(first)?private"))
                        .orElse(use.reduced() || use.accumulation() != null || copiesScalars());
    }

    List<Remark> remarks(DryRun run) {
        List<Remark> remarks = new ArrayList<>();
        Map<String, List<String>> scalars = new TreeMap<>();
        for (int i = 0; i < region.facts().variables().size(); i++) {
            HostVariable variable = region.facts().variables().get(i).variable();
            if (variable.kind() == HostVariable.Kind.SCALAR
                    && clause(variable.name()).isEmpty()) {
                String clause = !isShared(i)
                        ? variable.role() == HostVariable.Role.TEMPORARY ? "private" : "firstprivate"
                        : region.facts().variables().get(i).written() ? "copy" : "copyin";
                scalars.computeIfAbsent(clause, _ -> new ArrayList<>()).add(variable.name());
            }
        }
        if (!scalars.isEmpty()) {
            remarks.add(new Remark(
                    position,
                    Remark.Kind.INFERRED,
                    scalars.entrySet().stream()
                            .map(clause -> clause.getKey() + "(" + String.join(", ", clause.getValue()) + ")")
                            .collect(Collectors.joining(" ", "`", "`"))));
        }
        Map<String, Touched> unnamed = arrays(run);
        unnamed.keySet()
                .removeIf(name -> clause(name).isPresent()
                        || clause(name.replaceFirst("(\\.|->).*", "")).isPresent());
        if (!defaultsToPresent()) {
            unnamed.forEach((name, array) -> remarks.add(
                    new Remark(position, Remark.Kind.INFERRED_COPY, copy(name, array, run) + " unless it is present")));
        } else if (!unnamed.isEmpty()) {
            remarks.add(new Remark(
                    position, Remark.Kind.INFERRED, "`present(" + String.join(", ", unnamed.keySet()) + ")`"));
        }
        return remarks;
    }

    /** The bytes of an array that the region touches. */
    private record Touched(
            boolean written, boolean bounded, long low, long high, long elementBytes, Set<String> sizes) {
        Touched with(Touched other) {
            Set<String> both = new TreeSet<>(sizes);
            both.addAll(other.sizes);
            return new Touched(
                    written || other.written,
                    bounded && other.bounded,
                    Math.min(low, other.low),
                    Math.max(high, other.high),
                    elementBytes,
                    both);
        }
    }

    private Map<String, Touched> arrays(DryRun run) {
        Map<String, Touched> arrays = new TreeMap<>();
        for (DryRun.Planned planned : run.nests()) {
            for (Var root : planned.nest().pointers()) {
                var extent = planned.parallelism().footprint().extent(root);
                Access access = extent.lowest();
                if (!extent.isEmpty() && !access.name().isEmpty()) {
                    // Only the variable's own pointer tells where element 0 lies.
                    Optional<HostVariable> own = region.parts().stream()
                            .filter(part -> part.variable().equals(root))
                            .map(part ->
                                    region.facts().variables().get(part.owner()).variable())
                            .findFirst();
                    // A clause names the pointer to a struct, and counts whole structs.
                    Optional<String> pointer = own.filter(variable ->
                                    variable.kind() == HostVariable.Kind.POINTER && Notation.isMember(access.name()))
                            .map(HostVariable::name);
                    arrays.merge(
                            pointer.orElse(access.name()),
                            new Touched(
                                    planned.nest().writes(root),
                                    extent.bounded() && own.isPresent() && access.elementBytes() > 0,
                                    extent.low(),
                                    extent.high(),
                                    pointer.isPresent() ? access.pointeeBytes() : access.elementBytes(),
                                    planned.sizes()),
                            Touched::with);
                }
            }
        }
        return arrays;
    }

    private String copy(String name, Touched array, DryRun run) {
        String clause = array.written() ? "`copy(" : "`copyin(";
        String owner = name.replaceFirst("(\\[|\\.).*", "");
        if (region.facts().variables().stream()
                .anyMatch(use ->
                        use.variable().name().equals(owner) && use.variable().kind() != HostVariable.Kind.POINTER)) {
            return clause + owner + ")`";
        }
        if (Notation.of(region.region().position()) == Notation.FORTRAN) {
            return clause + name + ")`";
        } else if (!array.bounded()) {
            return clause + name + "[...])`, as far as the launch finds it used or allocated,";
        }
        long first = Math.floorDiv(array.low(), array.elementBytes());
        return clause + name + "[" + first + ":" + (Math.ceilDiv(array.high(), array.elementBytes()) - first) + "])`"
                + (array.sizes().isEmpty() ? "" : " (for " + run.supposition().describe(array.sizes()) + ")");
    }

    /** The innermost {@code default} clause counts. */
    private boolean defaultsToPresent() {
        return directives.stream()
                .flatMap(directive -> directive.clauses().stream())
                .filter(clause -> clause.startsWith("default("))
                .limit(1)
                .anyMatch(clause -> clause.contains("present"));
    }

    private boolean copiesScalars() {
        Region.Construct construct = region.region().construct();
        return construct == Region.Construct.KERNELS || construct == Region.Construct.OMP_PARALLEL;
    }

    private Optional<String> clause(String variable) {
        return directives.stream()
                .flatMap(directive -> directive.clauseNaming(variable).stream())
                .findFirst();
    }
}
