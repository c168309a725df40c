package org.accrun.tools.replay;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.frontend.host.MarkedLoops;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.execution.Regions;
import org.accrun.runtime.execution.Run;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.ReadablePages;
import org.accrun.runtime.observe.Observer;
import org.accrun.runtime.region.RegionLaunch;
import org.jspecify.annotations.Nullable;

/** The observer that captures one launch of a region, and then stops the program. */
public final class Capturer implements Observer {
    private final Run run;
    private final Program program;
    private final Position region;
    private final NavigableMap<Long, Mapping> copies = new TreeMap<>();
    private final ReadablePages pages = new ReadablePages();
    private final long wanted;
    private long launches;
    private List<Snapshot.@Nullable Block> lastUsed = List.of();
    private volatile @Nullable Capture captured;

    /** {@code wanted} counts the launches of the region at this position from 1. */
    public Capturer(Run run, Program program, Position region, long wanted) {
        this.run = run;
        this.program = program;
        this.region = region;
        this.wanted = wanted;
    }

    public Optional<Capture> captured() {
        return Optional.ofNullable(captured);
    }

    public synchronized long launches() {
        return launches;
    }

    /** The session compiles its program once, with the probes of a profile. */
    @Override
    public List<EntryPoint> entryPoints() {
        return List.of(new EntryPoint(MarkedLoops.FUNCTION, "vp", (_, _, _, _, _, _) -> 0));
    }

    @Override
    public boolean runsRegions() {
        return true;
    }

    @Override
    public synchronized void on(Event event) {
        if (event instanceof Event.Mapped e) {
            copies.put(e.mapping().deviceStart(), e.mapping());
        } else if (event instanceof Event.Unmapped e) {
            copies.remove(e.mapping().deviceStart(), e.mapping());
        }
    }

    @Override
    public synchronized void run(int index, Regions.Code code, RegionLaunch launch) {
        if (!program.regions().get(index).position().equals(region) || ++launches != wanted) {
            code.run(launch);
            return;
        }
        launch.memory().queues().finishAll();
        Capture capture = new Capture(program, index, code.facts(), launch);
        code.run((Launch) Proxy.newProxyInstance(
                Launch.class.getClassLoader(), new Class<?>[] {Launch.class}, (_, method, arguments) -> {
                    Object result = forward(method, launch, arguments);
                    note(method.getName(), arguments, result, capture, launch);
                    return result;
                }));
        capture.privateSections = List.copyOf(launch.privateSections());
        capture.memory.takeResults(launch);
        captured = capture;
        throw new Failure(Failure.Kind.PROGRAM, List.of());
    }

    private static Object forward(Method method, Launch launch, Object[] arguments) throws Throwable {
        try {
            return method.invoke(launch, arguments);
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private void note(String question, Object[] arguments, Object answer, Capture capture, RegionLaunch launch) {
        switch (question) {
            case "symbolAddress" -> capture.symbols.put((Integer) arguments[0], (Long) answer);
            case "readVariable" -> capture.inputs.putIfAbsent(part(arguments), (Long) answer);
            case "writeVariable" -> capture.results.put(part(arguments), (Long) arguments[3]);
            case "read" -> capture.reads.putIfAbsent(List.of(arguments), (Long) answer);
            case "local" -> capture.locals.add((Long) answer);
            case "isScattered" -> {
                if ((Boolean) answer) {
                    capture.scattered.add(((PointerUse) arguments[0]).pointer);
                }
            }
            case "resolve" ->
                lastUsed = ((List<?>) arguments[0])
                        .stream()
                                .map(use -> take((PointerUse) use, capture, launch))
                                .toList();
            case "scheduled" -> noteStores((Parallelism) arguments[0], capture);
            default -> {}
        }
    }

    private static Capture.Part part(Object[] arguments) {
        return new Capture.Part((Integer) arguments[0], (Long) arguments[1], (Type) arguments[2]);
    }

    private Snapshot.@Nullable Block take(PointerUse use, Capture capture, RegionLaunch launch) {
        if (use.bounded && use.low >= use.high) {
            capture.pointers.putIfAbsent(use.pointer, new long[] {use.deviceAddress, use.deviceAddress});
            return null;
        }
        long anchor = use.deviceAddress
                + (use.certainLow < use.certainHigh
                        ? use.certainLow
                        : use.bounded ? Math.clamp(0, use.low, use.high - 1) : 0);
        Extent extent =
                use.blockEnd != Long.MAX_VALUE ? new Extent(use.blockStart, use.blockEnd) : allocation(anchor, launch);
        if (extent == null && use.bounded && launch.device().info().sharedMemory()) {
            extent = pages.around(anchor, new Extent(use.pointer + use.low, use.pointer + use.high));
        }
        if (extent == null && use.pointer != 0) {
            throw Failure.program(
                    region,
                    "this launch cannot be captured, because the size of `" + use.lowest.name() + "` is not known");
        }
        if (extent == null || extent.isEmpty()) {
            return null;
        }
        long shift = use.deviceAddress - use.pointer;
        capture.pointers.put(use.pointer, new long[] {use.deviceAddress, extent.start()});
        capture.aliases.add(new Capture.Alias(new Extent(extent.start() - shift, extent.end() - shift), shift));
        Snapshot.Block block = capture.memory.take(extent, use.lowest.name(), use.deviceAddress, launch);
        Deque<Snapshot.Block> holders = new ArrayDeque<>(
                use.movesPointers && use.shape.get().fields().stream().anyMatch(field -> field.target() != null)
                        ? List.of(block)
                        : List.of());
        while (!holders.isEmpty()) {
            follow(holders.pop(), holders, capture, launch);
        }
        return block;
    }

    /** Takes in what the words of a block point to. */
    private void follow(Snapshot.Block block, Deque<Snapshot.Block> holders, Capture capture, RegionLaunch launch) {
        for (long offset = -block.start & 7; !block.scanned && offset + 8 <= block.before.byteSize(); offset += 8) {
            long word = HostMemory.load(block.before, offset, Type.PTR);
            if (word >= ReadablePages.PAGE && word < 1L << 57 && allocation(word, launch) instanceof Extent target) {
                block.pointers.add(offset);
                holders.add(capture.memory.take(
                        target,
                        "what " + block.name.replaceFirst("what (.*) points to", "$1") + " points to",
                        word,
                        launch));
            }
        }
        block.scanned = true;
    }

    private @Nullable Extent allocation(long address, RegionLaunch launch) {
        if (launch.device().info().sharedMemory()) {
            return run.program().allocations().containing(address);
        }
        Map.Entry<Long, Mapping> below = copies.floorEntry(address);
        Mapping copy = below != null
                        && address < below.getValue().end() + below.getValue().shift()
                ? below.getValue()
                : launch.memory().atDeviceAddress(address);
        return copy == null ? null : new Extent(copy.deviceStart(), copy.end() + copy.shift());
    }

    private void noteStores(Parallelism parallelism, Capture capture) {
        Nest nest = parallelism.nest();
        capture.workOfNests.merge(nest.position(), parallelism.footprint().work(), Double::sum);
        Trees.visit(nest.body(), stmt -> {
            if (Stmts.writes(stmt)) {
                boolean call = stmt instanceof Stmt.Call;
                Type type = call ? Type.I8 : Trees.expressions(stmt).getLast().type();
                for (Var root : call
                        ? Set.of(PointerRoots.LOADED)
                        : nest.roots().of(Trees.expressions(stmt).getFirst())) {
                    int number = nest.pointers().indexOf(root);
                    if (root.equals(PointerRoots.LOADED)) {
                        capture.memory.blocks().forEach(block -> stores(block, type));
                    } else if (number >= 0 && lastUsed.get(number) instanceof Snapshot.Block used) {
                        stores(Objects.requireNonNull(capture.memory.at(used.start)), type);
                    }
                }
            }
        });
    }

    /** Floating point wins, since only that may differ a little. */
    private static void stores(Snapshot.Block block, Type type) {
        block.stored = block.stored != null && block.stored.isFloat() ? block.stored : type;
    }

    @Override
    public boolean end(boolean orderly) {
        pages.close();
        return true;
    }
}
