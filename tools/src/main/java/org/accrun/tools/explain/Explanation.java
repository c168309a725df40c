package org.accrun.tools.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.Target;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.compiler.lower.KernelBuilder;
import org.accrun.compiler.lower.Specialisation;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.PreparedRegion;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.tools.source.Remark;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Statement;

/** What would become of a program's regions on one device, found without running it. */
public final class Explanation {
    private final Program program;
    private final Sources sources;
    private final Target target;
    private final List<Remark> remarks = new ArrayList<>();
    private final List<DryRun.Planned> nests = new ArrayList<>();
    private final Set<String> sizes = new TreeSet<>();

    /** {@code given} holds the user's values for some integer variables. */
    public Explanation(Program program, Sources sources, Target target, Map<String, Long> given) {
        this.program = program;
        this.sources = sources;
        this.target = target;
        program.regions().forEach(region -> study(region, given));
        for (String name : given.keySet()) {
            if (!sizes.contains(name)) {
                throw Failure.program(
                        Position.UNKNOWN,
                        "no loop or subscript of a region depends on '" + name + "'"
                                + (sizes.isEmpty() ? "" : "; they depend on " + String.join(", ", sizes)));
            }
        }
    }

    /** The remarks on the regions, and on the loops of the given sources that lie in none. */
    public List<Remark> remarks() {
        List<Remark> all = new ArrayList<>(remarks);
        Set<String> judged =
                remarks.stream().map(remark -> place(remark.position())).collect(Collectors.toSet());
        for (String file : Stream.concat(
                        sources.given().stream().map(SourceFile::name),
                        remarks.stream().map(r -> r.position().file()))
                .distinct()
                .toList()) {
            for (Statement loop : sources.file(file).statements()) {
                if (loop.isLoop() && !judged.contains(place(loop.position()))) {
                    all.add(
                            loop.isForDevice()
                                    ? new Remark(
                                            loop.position(),
                                            Remark.Kind.GONE,
                                            "it has no effect, has become straight code, or no region reaches it")
                                    : new Remark(loop.position(), Remark.Kind.HOST, "it is in no compute construct"));
                }
            }
        }
        return all;
    }

    /** The outermost loops of the nests that have no parallel one. */
    Set<Position> onOneThread() {
        return nests.stream()
                .filter(planned -> planned.schedule() instanceof Schedule.Serial)
                .flatMap(planned -> planned.nest().loops().stream().limit(1))
                .map(member -> Stmts.source(member.loop()).position())
                .collect(Collectors.toSet());
    }

    /** The IR as it is stored, and each nest as the passes leave it. */
    public String ir() {
        StringBuilder text = new StringBuilder("# as stored\n").append(IrPrinter.print(program));
        for (DryRun.Planned planned : launched()) {
            text.append("\n# the nest at ").append(planned.nest().position()).append(", after the passes\n");
            text.append(IrPrinter.print(planned.nest().body()));
        }
        return text.toString();
    }

    /** The main kernel of each nest, for arrays that are aligned and apart. */
    public List<Kernel> kernels() {
        return launched().stream()
                .map(planned -> {
                    Nest nest = planned.nest();
                    List<Kernel.Parameter> pointers = nest.pointers().stream()
                            .map(root -> new Kernel.Parameter(
                                    root,
                                    16,
                                    !nest.writes(root),
                                    planned.parallelism().isUnaliased(root)))
                            .toList();
                    Schedule schedule = Objects.requireNonNull(planned.schedule());
                    return KernelBuilder.build(
                                    nest,
                                    new Specialisation(schedule, planned.constants(), pointers, List.of(), false),
                                    target)
                            .main()
                            .kernel();
                })
                .toList();
    }

    private List<DryRun.Planned> launched() {
        return nests.stream().filter(planned -> planned.schedule() != null).toList();
    }

    private void study(Region region, Map<String, Long> given) {
        PreparedRegion prepared = new PreparedRegion(program, region);
        DataRemarks data = new DataRemarks(prepared, sources);
        RegionStudy study = new RegionStudy(prepared, data::isShared, target, given);
        DryRun run = study.typical();
        nests.addAll(run.nests());
        sizes.addAll(run.sizes());
        if (region.construct() != Region.Construct.OMP_PARALLEL) {
            remarks.addAll(data.remarks(run));
        }
        remarks.addAll(LoopRemarks.of(study, target));
        Trees.visit(prepared.body(), stmt -> {
            if (stmt instanceof Stmt.Trap trap && trap.position().inUserCode().line() > 0) {
                remarks.add(new Remark(
                        trap.position().inUserCode(), Remark.Kind.STOPS, "if this is reached: " + trap.message()));
            }
        });
    }

    private static String place(Position position) {
        return position.file() + ":" + position.line();
    }
}
