package org.accrun.compiler.lower;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.accrun.compiler.PlannedRegion;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.schedule.Schedule;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeableAccessesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | a{i} = a{i} + b{i} * c{i}
            true  | if c{i} > 3 { v = b{i} } else { v = c{i + 1} }; a{i} = v
            false | a{i} = 1; if c{i} > 3 { v = b{i} } else { v = a{c{i}} }; a{i} = v
            false | v = b{i}; for k = 0 to c{0} { a{k} = v; v = a{i} }
            false | if c{i} > 3 { a{i} = 1 } else { b{i} = 1 }
            false | a{i} = 1; a{i + 1} = i32[select(c{i} > 3, a, b)]
            """)
    void pointersStayUnaliasedUnlessTheirAccessesCanBeMerged(boolean promised, String body) {
        PlannedRegion region = new PlannedRegion("kernels", 64, "for i = 0 to 60 { " + body + " }");
        List<Kernel.Parameter> traits = region.nest().pointers().stream()
                .map(root -> new Kernel.Parameter(root, 16, !region.nest().writes(root), true))
                .toList();
        Kernel kernel = KernelBuilder.build(
                        region.nest(),
                        new Specialisation(new Schedule.Serial(), Map.of(), traits, List.of(), false),
                        new Target(4, 1, 256, 48 << 10, 32, true))
                .main()
                .kernel();
        assertEquals(promised, kernel.parameters().stream().anyMatch(Kernel.Parameter::unaliased));
    }
}
