package org.accrun.frontend.fortran;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FortranFlagsTest {
    @Test
    void otherCompilersFlagsGetFlangsSpelling() {
        assertEquals(Optional.of(List.of("-fdefault-real-8", "-fdefault-double-8")), FortranFlags.translate("-r8"));
        assertEquals(Optional.of(List.of("-Jmods")), FortranFlags.translate("-modulemods"));
        assertEquals(
                Optional.of(List.of("-ffixed-line-length=132")), FortranFlags.translate("-ffixed-line-length-132"));
        assertEquals(Optional.of(List.of("-stdpar")), FortranFlags.translate("-stdpar=gpu"));
    }

    @Test
    void aFlagThatFlangDoesNotNeedIsDroppedAndOneForAllLanguagesIsLeft() {
        assertEquals(Optional.of(List.of()), FortranFlags.translate("-ffree-line-length-none"));
        assertEquals(Optional.empty(), FortranFlags.translate("-O3"));
    }
}
