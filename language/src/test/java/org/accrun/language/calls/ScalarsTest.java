package org.accrun.language.calls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.accrun.frontend.exports.CType.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalarsTest {
    /** An unsigned type also takes the bits of Java's signed one. */
    @ParameterizedTest
    @CsvSource({
        "I8, -128, 127",
        "U8, -128, 255",
        "I16, -32768, 32767",
        "U16, -32768, 65535",
        "I32, -2147483648, 2147483647",
        "U32, -2147483648, 4294967295"
    })
    void anIntegerPassesOnlyIfItFits(Kind kind, long least, long greatest) throws Refusal {
        assertEquals(least, ((Number) Scalars.toHost(kind, least)).longValue());
        assertEquals(greatest, ((Number) Scalars.fromHost(kind, Scalars.toHost(kind, greatest))).longValue());
        assertEquals("it cannot hold " + (least - 1), refusal(kind, least - 1));
        assertEquals("it cannot hold " + (greatest + 1), refusal(kind, greatest + 1));
    }

    @Test
    void aRealIsRoundedToAFloatButNeverToAnInteger() throws Refusal {
        assertEquals(0.1f, Scalars.toHost(Kind.F32, 0.1));
        assertEquals(3, Scalars.toHost(Kind.I32, 3.0));
        assertEquals("it cannot hold 3.5", refusal(Kind.I32, 3.5));
    }

    @Test
    void numbersTruthAndTextAreKeptApart() {
        assertEquals("it takes a boolean", refusal(Kind.BOOL, 1));
        assertEquals("it takes a number", refusal(Kind.I32, true));
        assertEquals("it takes a number", refusal(Kind.F64, "1"));
    }

    private static String refusal(Kind kind, Object value) {
        return String.valueOf(
                assertThrows(Refusal.class, () -> Scalars.toHost(kind, value)).getMessage());
    }
}
