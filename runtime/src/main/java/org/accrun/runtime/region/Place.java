package org.accrun.runtime.region;

import java.util.Objects;
import org.accrun.runtime.data.Cache;
import org.accrun.runtime.data.CachedCopy;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.Needs;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.data.Terms;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** Host addresses that a kernel may touch, and the device memory that stands for them. */
final class Place {
    /** The name and the extent. It grows as more pointers lead here. */
    Section section;

    boolean written;

    /** The allocation or variable that it lies in, as far as that is known. */
    final Extent storage;

    /** Null for a cached copy, which another may replace until all are made. */
    private final @Nullable Mapping mapping;

    /** Its ends may lie in memory that is not its own. */
    boolean guessed;

    /** A pointer in data leads here. */
    boolean linked;

    /** What must lie in the same copy, though it is another allocation's. */
    @Nullable
    Extent beside;

    private @Nullable Terms terms;

    Place(Section section, Extent storage, @Nullable Mapping mapping) {
        this.section = section;
        this.storage = storage;
        this.mapping = mapping;
    }

    boolean isCached() {
        return mapping == null;
    }

    void extend(Extent more) {
        Extent both = section.extent().with(more);
        section = section.from(both.start(), both.end());
    }

    /** For a cached copy, once it is made. */
    Mapping mapping(RegionContext context) {
        return mapping != null ? mapping : cached(context).mapping();
    }

    Cache.Request request(RegionContext context) {
        Extent extent = beside == null ? section.extent() : section.extent().with(beside);
        return new Cache.Request(section.from(extent.start(), extent.end()), terms(context));
    }

    void prepare(RegionContext context) {
        if (mapping != null && written) {
            Needs.prepareWrite(context.memory(), mapping, section.start(), section.end(), context.queue());
        }
    }

    /** {@code followed} tells that the launch sees to the pointers in it. */
    void addTo(Needs needs, boolean followed, RegionContext context) {
        if (mapping != null) {
            needs.add(mapping, section.start(), section.end(), written, followed);
        } else {
            needs.add(cached(context), section.start(), section.end(), written, terms(context), followed);
            needs.spare(terms(context).traffic(), (written ? 2 : 1) * section.bytes());
        }
    }

    private CachedCopy cached(RegionContext context) {
        return Objects.requireNonNull(context.memory().cache().containing(section.start()));
    }

    private Terms terms(RegionContext context) {
        if (terms == null) {
            terms = context.memory()
                    .residency()
                    .terms(
                            section.extent(),
                            guessed,
                            linked,
                            written,
                            context.region().traffic(section.name()));
        }
        return terms;
    }
}
