package org.accrun.backend.tornado;

import org.accrun.compiler.ir.text.IrParser;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceQueue;
import org.jspecify.annotations.Nullable;

/** Copies and clears device memory with a kernel, since TornadoVM has no call for either. */
final class BlockKernels {
    private static final int GROUP_SIZE = 64;
    private static final int MOST_GROUPS = 1 << 16;

    /** Moves words, and then the bytes that are left. It clears if there is nothing to copy from. */
    private static final String MOVE = """
            kernel move(into:ptr, from:ptr, words:i64, bytes:i64) group %1$d {
              first = sext<i64>(group_index() *! %1$d +! thread_index())
              threads = sext<i64>(group_count() *! %1$d)
              if from == 0:ptr {
                for a = first to words step threads { i64[into + a * 8] = 0 }
                for b = words * 8 + first to bytes step threads { i8[into + b] = 0 }
              } else {
                for c = first to words step threads { i64[into + c * 8] = i64[from + c * 8] }
                for d = words * 8 + first to bytes step threads { i8[into + d] = i8[from + d] }
              }
            }
            """.formatted(GROUP_SIZE);

    private final Device device;
    private @Nullable CompiledKernel move;

    BlockKernels(Device device) {
        this.device = device;
    }

    void zero(DeviceQueue queue, long address, long bytes) {
        copy(queue, address, 0, bytes);
    }

    void copy(DeviceQueue queue, long to, long from, long bytes) {
        long words = (to | from) % Long.BYTES == 0 ? bytes / Long.BYTES : 0;
        int groups = Math.clamp(bytes / Long.BYTES / GROUP_SIZE, 1, MOST_GROUPS);
        queue.launch(kernel(), groups, new long[] {to, from, words, bytes});
    }

    private synchronized CompiledKernel kernel() {
        if (move == null) {
            move = device.compile(IrParser.parseKernel(MOVE));
        }
        return move;
    }
}
