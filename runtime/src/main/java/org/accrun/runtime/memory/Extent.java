package org.accrun.runtime.memory;

/** The addresses from {@code start} up to, but without, {@code end}. */
public record Extent(long start, long end) {
    public long bytes() {
        return end - start;
    }

    public boolean isEmpty() {
        return end <= start;
    }

    public boolean contains(long from, long to) {
        return start <= from && to <= end;
    }

    public Extent within(Extent other) {
        return new Extent(Math.max(start, other.start), Math.min(end, other.end));
    }

    public Extent moved(long by) {
        return new Extent(start + by, end + by);
    }

    /** The smallest extent that holds both. */
    public Extent with(Extent other) {
        return new Extent(Math.min(start, other.start), Math.max(end, other.end));
    }
}
