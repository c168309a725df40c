package org.accrun.backend.tornado;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranslationTest {
    private static Optional<String> proofread(String body) {
        String lines = body.replace("; ", ";\n").replace("{ ", "\n{\n").replace("} ", "}\n");
        return Translation.proofread("__kernel void k()\n{\n" + lines + "\n}\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            true  # i_1 = 0; i_2 = 1; for(;i_1 < 9;){ i_3 = i_1 + 1; i_2 = i_1; i_1 = i_3; }
            false # i_1 = 0; i_2 = 1; for(;i_1 < 9;){ i_3 = i_1 + 1; i_1 = i_3; i_2 = i_1; }
            true  # if(b_0){ i_1 = 1; } else{ i_1 = 2; } i_2 = i_1;
            false # if(b_0){ i_1 = 1; } else{ i_1 = 2; } i_1 = 1;
            true  # if(b_0){ i_1 = i_0; } else{ i_1 = i_0; } i_1 = i_0;
            false # f_1 = NaNF;
            """)
    void refusesOnlyKnownFaults(boolean sound, String body) {
        assertEquals(sound, proofread(body).isPresent());
    }

    @Test
    void keepsLongsSignedAndFloatsWhole() {
        String text = proofread("ulong ul_0; ul_0  =  (ulong) context1; d_1  =  (ulong) context3;")
                .orElseThrow();
        assertFalse(text.contains("ulong"));
        assertTrue(text.contains("d_1  =  context3;"));
    }
}
