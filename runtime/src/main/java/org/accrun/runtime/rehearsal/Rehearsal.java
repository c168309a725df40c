package org.accrun.runtime.rehearsal;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.execution.EntryPoints;
import org.accrun.runtime.execution.Run;
import org.accrun.runtime.execution.StoredRegions;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.selection.Backends;
import org.accrun.runtime.selection.RuntimeOptions;

/** Plays the host code of a program whose regions have the commonest shapes, in a runtime of its own. */
public final class Rehearsal {
    /** Enough for the JVM to compile a method for good. */
    private static final int ROUNDS = 2000;

    /** What is rare in programs is played once in so many rounds. */
    private static final int SELDOM = 8;

    private static final int N = 1024;
    private static final int ROWS = 4;

    private static final String REGIONS = """
            region parallel(k:ptr = scalar 4 "int", n:ptr = scalar 4 "int", to:ptr = pointer 8 "double *", from:ptr = pointer 8 "double *", scale:ptr = scalar 8 "double") @"rehearsal.c":1:1 {
              i:i32 = i32[k]
              loop L1 @1:1 acc {
                if i >= i32[n] { break L1 }
                $11:i64 = sext<i64>(i) *! 8
                f64[ptr[to] + $11] = f64[ptr[from] + $11] * f64[scale]
                i = i +! 1
              }
            }
            region parallel(sum:ptr = scalar 8 "double", vector:ptr = pointer 8 "Vector *", weights:ptr = aggregate 32 "double[4]") @2:1 {
              i:i32 = 0
              loop L1 @2:1 acc reduction(add "sum", f64[sum]) {
                $11:ptr = ptr[vector]
                $12:i32 = i32[$11]
                if i >= $12 { break L1 }
                $13:ptr = ptr[$11 + 8]
                $14:f64 = f64[$13 + sext<i64>(i) *! 8]
                $15:f64 = f64[weights + sext<i64>(i & 3) *! 8]
                $16:f64 = f64[sum]
                f64[sum] = $16 + $14 * $15
                i = i +! 1
              }
            }
            region parallel(sums:ptr = aggregate 32 "double[4]") @5:1 {
              i:i32 = 0
              loop L1 @5:1 acc {
                if i >= 4 {
                  break L1
                }
                f64[sums + sext<i64>(i) *! 8] = 1.0
                i = i +! 1
              }
            }

            region parallel(rows:ptr = pointer 8 "double **") @3:1 {
              j:i32 = 0
              loop L1 @3:1 acc {
                if j >= 4 { break L1 }
                i:i32 = 0
                loop L2 @4:1 {
                  if i >= 1024 { break L2 }
                  $11:ptr = ptr[ptr[rows] + sext<i64>(j) *! 8]
                  f64[$11 + sext<i64>(i) *! 8] = 1.0
                  i = i +! 1
                }
                j = j +! 1
              }
            }
            """;

    private final Arena arena;
    private final Map<String, EntryPoint.Body> routines = new HashMap<>();

    private static IntFunction<Program> parsed() {
        Program program = IrParser.parseProgram(REGIONS);
        return _ -> program;
    }

    private Rehearsal(Arena arena, Run run) {
        this.arena = arena;
        new EntryPoints(run).all().forEach(entry -> routines.put(entry.name(), entry.body()));
    }

    /** Plays to its end, or until it is {@code stopped}. Returns how many regions it has launched. */
    public static long play(BooleanSupplier stopped) {
        try (Arena arena = Arena.ofConfined()) {
            Run run = Run.of(
                    new RuntimeOptions("cuda", false, null, false, 0, 0, Map.of()),
                    new Backends(List.of(new IdleDevice(arena))),
                    new StoredRegions(parsed()),
                    _ -> {});
            run.program().pace().clocksCatchUp(false);
            try {
                return new Rehearsal(arena, run).perform(run, stopped);
            } finally {
                run.program().allocations().watch().disable();
                run.devices().inUse().forEach(DataEnvironment::close);
                run.program().close();
            }
        }
    }

    private long perform(Run run, BooleanSupplier stopped) {
        call("watch", words(0, 0), 0, 0);
        call("resume", 0, 0, 0);
        long[] arrays = {heap(N), heap(N), heap(N), heap(N)};
        long table = heap(ROWS);
        for (int row = 0; row < ROWS; row++) {
            HostMemory.setWord(table + 8L * row, heap(N));
        }
        long k = words(0);
        long to = words(arrays[0]);
        long from = words(arrays[1]);
        long rows = words(table);
        long weights = words(0, 0, 0, 0);
        long vector = words(N, arrays[2]);
        call("local", weights, 32, 0);
        call("local", vector, 16, 0);
        long scaled = words(k, 0, words(N), 0, to, 0, from, 0, words(0), 0);
        long summed = words(words(0), 0, words(vector), 0, weights, 0);
        long filled = words(rows, 0);
        long sums = words(0, 0, 0, 0);
        call("local", sums, 32, 0);
        long returned = words(sums, 0);
        long both = words(to, 8, 1, 0, N, 8, 0, from, 8, 1, 0, N, 8, 0);
        long ofRows = words(rows, 8, 1, 0, ROWS, 8, 1, 0, N, 8, 0);
        long ofWeights = words(weights, 32, 0);
        long plain = site("parallel");
        long present = site("parallel", "present 1 7 to", "present 1 7 from");
        long copied = site("parallel", "copy 1 7 to", "copyin 1 7 from");
        long data = site("data", "present 1 7 to", "present 1 7 from");
        long update = site("update", "update_self 1 7 to");
        long reduces = site("parallel", "copyin 1 3 weights");
        long inRows = site("parallel", "present 1 11 rows");
        long depth = words(0);
        call("begin", site("data", "copy 1 7 to", "copy 1 7 from"), both, 0);
        call("begin", site("data", "copy 1 11 rows"), ofRows, 0);
        long launches = 0;
        for (int round = 0; round < ROUNDS && !stopped.getAsBoolean(); round++) {
            HostMemory.setWord(k, round % N);
            for (int first = 0; first < arrays.length; first += 2) {
                HostMemory.setWord(to, arrays[first + round % 2]);
                HostMemory.setWord(from, arrays[first + 1 - round % 2]);
                if (first == 0) {
                    HostMemory.setWord(depth, call("begin", data, both, 0));
                    call("end", depth, 0, 0);
                }
                launches += launch(first == 0 ? present : round % SELDOM < 2 ? copied : plain, both, 0, scaled, depth);
                if (first == 0 && round % SELDOM == 0) {
                    call("directive", update, both, 0);
                }
            }
            HostMemory.setWord(weights, round / 2);
            launches += launch(reduces, ofWeights, 1, summed, depth) + launch(inRows, ofRows, 3, filled, depth);
            if (round % 2 == 0) {
                HostMemory.setWord(sums, round);
                launches += launch(plain, both, 2, returned, depth);
            }
            if (round % SELDOM == 0) {
                call("touch", arrays[3] + 8L * (round % N), 8, round / SELDOM % 2);
                run.catchUp();
            }
        }
        return launches;
    }

    /** Returns 1 if the region ran on the device. */
    private long launch(long site, long values, int region, long captures, long depth) {
        HostMemory.setWord(depth, call("begin", site, values, 0));
        long onHost = call("launch", region, captures, 0);
        call("end", depth, 0, 0);
        return 1 - onHost;
    }

    private long call(String routine, long a, long b, long c) {
        return Objects.requireNonNull(routines.get("__accrun_" + routine)).call(a, b, c, 0, 0, 0);
    }

    private long site(String kind, String... rows) {
        return arena.allocateFrom(kind + " 1 1 rehearsal.c\n" + String.join("\n", rows))
                .address();
    }

    private long words(long... words) {
        return arena.allocateFrom(ValueLayout.JAVA_LONG, words).address();
    }

    private long heap(int words) {
        long address = arena.allocate(8L * words + 512, 16).address();
        call("allocated", address, 8L * words, 0);
        return address;
    }
}
