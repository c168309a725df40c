package org.accrun.tests.fuzz.programs;

import java.util.Optional;
import java.util.function.Function;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/** The kinds of step, and how often each is proposed. A program has some of them, so that no kind always hides another's faults. */
enum Kind {
    HOST(22, HostAccesses::inline),
    LIBRARY(8, HostAccesses::call),
    REGION(34, ArrayRegions::synchronous),
    GLOBAL(3, ArrayRegions::onGlobal),
    LOOP(14, Loops::repeat),
    SOMETIMES(9, Loops::sometimes),
    DATA(6, DataDirectives::construct),
    ENTER_EXIT(10, DataDirectives::enterOrExit),
    UPDATE(9, DataDirectives::update),
    TWO_SECTIONS(4, DataDirectives::twoSections),
    REALLOCATION(4, Allocations::renew),
    POINTER(6, Aliases::movePointer),
    OVERLAP(4, Aliases::overlap),
    SCALAR_ALIAS(5, Aliases::scalar),
    ARRAY_ALIAS(3, Aliases::firstprivateArray),
    LAMBDA(4, Aliases::lambda),
    TABLE(14, Structures::table),
    ROW_STORE(4, Structures::storeRow),
    STRUCT(12, Structures::job),
    VECTORS(8, Structures::vectors),
    LIST(8, Structures::list),
    ASYNC(16, Queues::step),
    THREAD(5, Threads::step),
    TICKER(2, Threads::ticker);

    final int weight;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
    final Function<Choices, Step> proposal;

    Kind(int weight, Function<Choices, Step> proposal) {
        this.weight = weight;
        this.proposal = proposal;
    }

    /** What a program must declare for it. */
    Optional<Storage> structure() {
        return switch (this) {
            case TABLE, ROW_STORE -> Optional.of(Storage.TABLE);
            case STRUCT -> Optional.of(Storage.JOB);
            case VECTORS -> Optional.of(Storage.VECTORS);
            case LIST -> Optional.of(Storage.LIST);
            default -> Optional.empty();
        };
    }

    /** The chance that a program has this kind. */
    int percent() {
        return switch (this) {
            case HOST, REGION, LOOP, SOMETIMES -> 100;
            case LIBRARY, DATA, ENTER_EXIT, UPDATE, POINTER, REALLOCATION -> 55;
            default -> 25;
        };
    }
}
