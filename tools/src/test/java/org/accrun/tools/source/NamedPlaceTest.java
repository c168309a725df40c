package org.accrun.tools.source;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamedPlaceTest {
    @ParameterizedTest
    @CsvSource({
        "a.c, src/a.c, true, 0",
        "./src/a.c:12, src/a.c, true, 12",
        "obj/a.c, ../obj//a.c, true, 0",
        "C:\\my work\\a.c:3, C:/my work/a.c, true, 3",
        "a.c:7, data.c, false, 7",
        "lib/a.c, src/a.c, false, 0"
    })
    void aFileIsNamedByTheEndOfItsPath(String typed, String path, boolean named, int line) {
        NamedPlace place = NamedPlace.parse(typed);
        assertEquals(named, place.isIn(path));
        assertEquals(line, place.line());
    }
}
