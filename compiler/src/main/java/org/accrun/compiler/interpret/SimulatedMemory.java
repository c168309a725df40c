package org.accrun.compiler.interpret;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Access;

/** Memory on the Java heap that starts as garbage, and refuses an access that is misaligned or outside every allocation. */
public final class SimulatedMemory implements Memory {
    private static final int SPACING = 4096;

    private final NavigableMap<Long, byte[]> blocks = new TreeMap<>();
    private long next = 1L << 40;

    @Override
    public long allocate(long bytes) {
        byte[] block = new byte[Math.toIntExact(bytes)];
        Arrays.fill(block, (byte) 0x5a);
        long address = next;
        blocks.put(address, block);
        next += (bytes / SPACING + 2) * SPACING;
        return address;
    }

    /** A new allocation that holds these bytes. */
    public long allocate(byte[] contents) {
        long address = allocate(contents.length);
        blocks.put(address, contents.clone());
        return address;
    }

    /** A copy of the allocation that starts at {@code address}. */
    public byte[] contents(long address) {
        return Objects.requireNonNull(blocks.get(address), "no allocation starts here")
                .clone();
    }

    @Override
    public void free(long address) {
        Objects.requireNonNull(blocks.remove(address), "no allocation starts here");
    }

    @Override
    public long load(long address, int bytes, Access access) {
        Map.Entry<Long, byte[]> block = blockOf(address, bytes, access);
        int offset = (int) (address - block.getKey());
        long bits = 0;
        for (int i = bytes - 1; i >= 0; i--) {
            bits = bits << 8 | (block.getValue()[offset + i] & 0xff);
        }
        return bits;
    }

    @Override
    public void store(long address, int bytes, long bits, Access access) {
        Map.Entry<Long, byte[]> block = blockOf(address, bytes, access);
        int offset = (int) (address - block.getKey());
        for (int i = 0; i < bytes; i++) {
            block.getValue()[offset + i] = (byte) (bits >>> (8 * i));
        }
    }

    private Map.Entry<Long, byte[]> blockOf(long address, int bytes, Access access) {
        Map.Entry<Long, byte[]> block = blocks.floorEntry(address);
        if (block == null
                || address - block.getKey() > block.getValue().length - bytes
                || (address % bytes != 0 && !access.packed())) {
            String name = access.name().isEmpty() ? "" : " of " + access.name();
            throw Failure.program(
                    access.position(),
                    "the access" + name + " at 0x" + Long.toHexString(address)
                            + " is misaligned or outside every allocation");
        }
        return block;
    }
}
