package org.accrun.tests.fuzz.programs;

import java.util.Optional;

/** Elements of an allocation, with the actions of data clauses on them. */
record Range(Allocation allocation, int start, int end) {
    boolean overlaps(Range other) {
        return allocation.equals(other.allocation) && start < other.end && other.start < end;
    }

    /** The section that holds all of it, or nothing if all of it is absent. */
    Optional<Section> section() {
        for (Section section : allocation.sections) {
            if (section.start() < end && start < section.end()) {
                Refused.unless(section.start() <= start && end <= section.end(), "partly present");
                return Optional.of(section);
            }
        }
        return Optional.empty();
    }

    View onHost() {
        return new View(allocation.host, start, end - start);
    }

    View onDevice() {
        return new View(allocation.device, start, end - start);
    }

    void enter(Clause clause, boolean structured, int queue) {
        if (section().isEmpty()) {
            Refused.unless(clause != Clause.PRESENT, "not present");
            allocation.use(queue, true);
            allocation.sections.add(new Section(start, end, 0, 0, 0));
            allocation.forgetOnDevice(start, end);
            if (clause.copiesIn()) {
                allocation.device.take(allocation.host, start, end);
            }
        }
        count(structured ? 1 : 0, structured ? 0 : 1, 0);
    }

    void exitStructured(Clause clause, int queue) {
        count(-1, 0, 0);
        removeIfUnused(clause, queue);
    }

    void exitDynamic(Clause clause, boolean finalize, int queue) {
        int dynamic = present().dynamic();
        count(0, finalize ? -dynamic : -Math.min(dynamic, 1), 0);
        removeIfUnused(clause, queue);
    }

    void attach() {
        count(0, 0, 1);
    }

    void detach() {
        count(0, 0, -1);
    }

    void update(boolean self, int queue) {
        Refused.unless(section().isPresent(), "not present");
        allocation.use(queue, true);
        (self ? allocation.host : allocation.device).take(self ? allocation.device : allocation.host, start, end);
    }

    private void removeIfUnused(Clause clause, int queue) {
        Section section = present();
        if (section.structured() + section.dynamic() > 0) {
            return;
        }
        Refused.unless(section.start() == start && section.end() == end, "a part would remove the whole section");
        Refused.unless(section.attached() == 0, "a pointer on the device would dangle");
        allocation.use(queue, true);
        if (clause.copiesOut()) {
            update(true, queue);
        }
        allocation.sections.remove(section);
    }

    private void count(int structured, int dynamic, int attached) {
        Section section = present();
        allocation.sections.set(allocation.sections.indexOf(section), section.plus(structured, dynamic, attached));
    }

    private Section present() {
        return section().orElseThrow(() -> new Refused("not present"));
    }
}
