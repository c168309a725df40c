package org.accrun.runtime.directive;

import java.util.List;
import java.util.function.Predicate;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.HostWatch;

/** A site together with the values of one execution. It is reused, so that a directive allocates nothing. */
public final class Directive {
    /** {@code __ACCRUN_REST}. */
    static final long REST = Long.MIN_VALUE;

    private static final Site NONE = new Site(Site.Kind.DATA, Position.UNKNOWN, List.of());

    private final HostWatch watch;
    private Site site = NONE;
    private long[] values = new long[32];

    public Directive(HostWatch watch) {
        this.watch = watch;
    }

    public HostWatch watch() {
        return watch;
    }

    /** One of the program's pointers. */
    public long word(long address) {
        return watch.word(address);
    }

    public void load(Site next, long valuesAddress) {
        site = next;

        if (values.length < next.valueCount()) {
            values = new long[next.valueCount()];
        }
        HostMemory.words(valuesAddress, values, next.valueCount());
    }

    /** Loads the call of a routine, whose one variable is these bytes. */
    public void load(Site routine, long address, long bytes) {
        site = routine;
        values[0] = address;
        values[1] = bytes;
        values[2] = 0;
    }

    /** Applies the {@code device_type} clauses for a device that goes by these names. */
    public void narrowTo(List<String> deviceNames) {
        site = site.forDevice(deviceNames);
    }

    /** Chooses between the readings of each {@code a[n]}. The test is given the section. */
    public void choose(Predicate<Row> isSection) {
        site = site.reading(isSection);
    }

    public long firstDimensionBytes(Row section) {
        return length(section, 0) * elementBytes(section, 0);
    }

    public Site site() {
        return site;
    }

    public long value(Row row, int index) {
        return values[row.first() + index];
    }

    /** The clause's first value, or the given one where the clause is absent or has no value. */
    public long value(Clause clause, long absent, long empty) {
        Row row = site.row(clause);
        return row == null ? absent : row.count() == 0 ? empty : value(row, 0);
    }

    /** False if an {@code if} clause says so. */
    public boolean isEnabled() {
        return value(Clause.IF, 1, 1) != 0;
    }

    public long address(Row variable) {
        return value(variable, 0);
    }

    public long bytes(Row variable) {
        return value(variable, 1);
    }

    public boolean isPointer(Row variable) {
        return value(variable, 2) != 0;
    }

    /** Where the variable's element 0 lies. */
    public long base(Row variable) {
        return isPointer(variable) ? word(address(variable)) : address(variable);
    }

    long lower(Row row, int dimension) {
        return value(row, Row.HEADER_VALUES + dimension * Row.DIMENSION_VALUES);
    }

    long length(Row row, int dimension) {
        return value(row, Row.HEADER_VALUES + dimension * Row.DIMENSION_VALUES + 1);
    }

    long elementBytes(Row row, int dimension) {
        return value(row, Row.HEADER_VALUES + dimension * Row.DIMENSION_VALUES + 2);
    }

    /** The declared lower bound, in a row that is {@link Row.Modifier#DESCRIBED}. */
    long bound(Row row, int dimension) {
        return value(row, Row.HEADER_VALUES + dimension * Row.DIMENSION_VALUES + 3);
    }

    boolean hasPointerElements(Row row, int dimension) {
        return value(row, Row.HEADER_VALUES + dimension * Row.DIMENSION_VALUES + 3) != 0;
    }
}
