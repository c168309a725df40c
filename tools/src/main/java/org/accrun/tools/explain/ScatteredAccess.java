package org.accrun.tools.explain;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.analysis.Touch;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.accrun.tools.source.Remark;
import org.jspecify.annotations.Nullable;

/**
 * An array that neighbouring threads access far apart, so that most of what memory delivers is thrown away.
 *
 * @param stride the bytes between neighbours
 * @param contiguous a loop along which the same access is contiguous, if there is one
 * @param unproven that loop runs in order only because its iterations might meet
 * @param tiled the schedule gives each thread a block, which softens the loss
 */
public record ScatteredAccess(
        Access access,
        boolean written,
        long stride,
        Stmt.For along,
        Stmt.@Nullable For contiguous,
        boolean unproven,
        boolean tiled) {
    private static final int SECTOR_BYTES = 32;
    private static final int FEW_TRIPS = 16;

    /** A GPU such as most users have. */
    public static final Target TYPICAL_GPU = new Target(4, 128, 1024, 48 << 10, 32, true);

    /** Those of a launch. Only a GPU's threads have neighbours, so for a CPU's schedule the answer is a typical GPU's. */
    public static List<ScatteredAccess> find(Parallelism parallelism, Schedule chosen) {
        Schedule schedule = chosen instanceof Schedule.Cores
                ? new Scheduler(parallelism, TYPICAL_GPU)
                        .candidates(false, Map.of())
                        .getFirst()
                : chosen;
        Nest nest = parallelism.nest();
        if (schedule.band().isEmpty() || schedule instanceof Schedule.Staged || !(nest.top() instanceof Stmt.For top)) {
            return List.of();
        }
        Map<List<Object>, List<Touch>> alike = new LinkedHashMap<>();
        for (Touch touch : parallelism.footprint().touches(parallelism.scope(top))) {
            Stmt.For along = neighbours(parallelism, schedule, touch);
            LoopScope scope = parallelism.scope(along);
            long stride = Math.abs(touch.stride(scope).orElse(0));
            if (stride >= SECTOR_BYTES
                    && scope.maxTrips() > FEW_TRIPS
                    && !touch.access().name().isEmpty()
                    && touch.roots().stream()
                            .noneMatch(root -> parallelism.footprint().isPrivate(root, scope))) {
                alike.computeIfAbsent(List.of(touch.roots(), stride, along.index()), _ -> new ArrayList<>())
                        .add(touch);
            }
        }
        List<ScatteredAccess> found = new ArrayList<>();
        for (List<Touch> touches : alike.values()) {
            Touch touch = touches.getFirst();
            Stmt.For along = neighbours(parallelism, schedule, touch);
            long stride = Math.abs(touch.stride(parallelism.scope(along)).orElseThrow());
            long used = touches.stream().map(t -> t.access().name()).distinct().count()
                    * touch.type().bytes();
            if (4 * used <= stride) {
                Stmt.For contiguous = contiguous(parallelism, touch);
                found.add(new ScatteredAccess(
                        touch.access(),
                        touch.kind() != Touch.Kind.READ,
                        stride,
                        along,
                        contiguous,
                        nest.loops().stream()
                                .filter(member -> member.loop().equals(contiguous))
                                .flatMap(member -> parallelism.obstacle(member).stream())
                                .anyMatch(obstacle -> obstacle.reason().contains("loop independent")),
                        schedule instanceof Schedule.Boxes tiles
                                && tiles.acrossRows().contains(touch.access())));
            }
        }
        return found;
    }

    public Position position() {
        return access.position().inUserCode();
    }

    public String problem() {
        return "`" + access.name() + "` is " + (written ? "written" : "read")
                + " uncoalesced: neighbouring threads of a GPU, along " + name(along) + ", are " + stride
                + " bytes apart" + (tiled ? "; accrun softens this with tiles" : "");
    }

    /** Tiles serve a transposition, in which one side is scattered whatever the layout. */
    public boolean hasRemedy() {
        return !tiled;
    }

    public String remedy() {
        if (contiguous != null && unproven) {
            return "if the iterations along " + name(contiguous)
                    + " are independent, say so with `#pragma acc loop independent`, and threads can lie along it";
        }
        if (contiguous != null) {
            return "swap the dimensions of `" + access.name() + "`, so that " + name(along) + " is its "
                    + (Notation.of(position()) == Notation.FORTRAN ? "first" : "last") + " subscript"
                    + (name(along).equals(name(contiguous)) ? "" : " instead of " + name(contiguous));
        }
        return Notation.isMember(access.name())
                ? "give each member an array of its own, instead of an array of structs"
                : "store what consecutive iterations use next to each other";
    }

    public List<Remark> remarks() {
        return position().line() == 0
                ? List.of()
                : Stream.of(
                                new Remark(position(), Remark.Kind.SLOW, problem()),
                                new Remark(position(), Remark.Kind.TRY, remedy()))
                        .limit(hasRemedy() ? 2 : 1)
                        .toList();
    }

    private static String name(Stmt.For loop) {
        return loop.index().name().isEmpty()
                ? "the index of line " + loop.source().position().inUserCode().line()
                : "`" + loop.index().name() + "`";
    }

    /** The loop in which neighbouring threads differ when they make this access. */
    private static Stmt.For neighbours(Parallelism parallelism, Schedule schedule, Touch touch) {
        Set<Var> lanes = schedule instanceof Schedule.Lanes shared ? shared.laneLoops() : Set.of();
        return around(parallelism, touch)
                .filter(loop -> lanes.contains(loop.index()))
                .findFirst()
                .orElse(parallelism.nest().loop(schedule.band().getFirst()));
    }

    private static Stmt.@Nullable For contiguous(Parallelism parallelism, Touch touch) {
        return around(parallelism, touch)
                .filter(loop -> Math.abs(touch.stride(parallelism.scope(loop)).orElse(0))
                        == touch.type().bytes())
                .findFirst()
                .orElse(null);
    }

    private static Stream<Stmt.For> around(Parallelism parallelism, Touch touch) {
        Set<LoopScope> scopes = new HashSet<>();
        for (LoopScope scope = touch.scope(); scope != null; scope = scope.parent()) {
            scopes.add(scope);
        }
        return parallelism.nest().loops().stream()
                .flatMap(member -> member.loop() instanceof Stmt.For loop ? Stream.of(loop) : Stream.empty())
                .filter(loop -> scopes.contains(parallelism.footprint().loop(loop.index())));
    }
}
