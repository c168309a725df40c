package org.accrun.tools.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.NamedPlace;
import org.junit.jupiter.api.Test;

class EffortTest {
    private static final List<Position> REGIONS =
            List.of(new Position("src/a.c", 4, 1), new Position("src/a.c", 40, 1), new Position("b.c", 4, 1));

    /** Launches the region so often, and gives how many of those were checked. */
    private static long launch(Effort effort, int region, int times, double seconds) {
        List<Effort.Account> checked = IntStream.range(0, times)
                .mapToObj(_ -> {
                    Optional<Effort.Account> account = effort.admit(region);
                    account.ifPresent(admitted -> admitted.spent(seconds));
                    return account;
                })
                .flatMap(Optional::stream)
                .toList();
        return checked.size();
    }

    @Test
    void onlyTheFirstLaunchesOfTheNamedRegionsAreChecked() {
        Effort effort = new Effort(new CheckedPart(2, "a.c:4,b.c,c.c:9"), REGIONS::get);
        assertEquals(
                List.of(2L, 0L, 2L),
                IntStream.range(0, 3)
                        .mapToObj(region -> launch(effort, region, 5, 1))
                        .toList());
        assertEquals(List.of(new NamedPlace("c.c", 9)), effort.missed());
        assertEquals(Optional.empty(), effort.bill());
    }

    @Test
    void aLongCheckSaysWhatItCost() {
        Effort effort = new Effort(new CheckedPart(Long.MAX_VALUE, ""), REGIONS::get);
        launch(effort, 0, 10, 1);
        launch(effort, 1, 20, 1.5);
        assertEquals(
                "--check spent 40.0 s on 30 launches, 75% of that at src/a.c:40; with --check-launches 2 it would spend 5.00 s,"
                        + " and --check-only limits it to some regions",
                effort.bill().orElseThrow().message());
    }
}
