package org.accrun.tools.source;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void aShortenedTableKeepsTheDetailsOfItsRows() {
        Table table = new Table(1, "Regions", "time", "of peak");
        Table.Row loop =
                new Table.Row(Position.UNKNOWN, List.of(Cell.of("loop"), Cell.time(0.09996), Cell.percent(33, 20)));
        table.rows().add(new Table.Row(Position.UNKNOWN, List.of(Cell.of("a.c:1"), Cell.time(1.5)), List.of(loop)));
        table.add("b.c:1");
        table.add("c.c:1");
        assertEquals("""
                Regions          time  of peak
                a.c:1          1.50 s
                  loop         100 ms     165%
                and 2 cheaper
                """, table.shortened(1).text());
    }
}
