package org.accrun.compiler;

import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.HostVariable;
import org.jspecify.annotations.Nullable;

/**
 * What a region does with the host's variables, whatever their values.
 *
 * @param variables its captures in order, then the globals that it or its callees use
 * @param tellsDevices it asks where it runs, or holds code that only the host can run
 */
public record RegionFacts(List<Use> variables, boolean tellsDevices) {
    /**
     * One variable of the region.
     *
     * @param symbol its index among the program's symbols, or -1 for a capture
     * @param written the region may change the variable itself, as opposed to what it points to
     * @param reduced a reduction clause of the construct or of a loop in it names the variable, which implies {@code copy}
     * @param inMemory kernels get its address, as opposed to its value
     * @param accumulation set when no clause reduces it, but a parallel loop only accumulates into it
     */
    public record Use(
            HostVariable variable,
            int symbol,
            boolean written,
            boolean reduced,
            boolean inMemory,
            @Nullable Accumulation accumulation) {}

    /**
     * A sum or the like that lacks its clause.
     *
     * @param clause the one to add, such as {@code reduction(+:total)}
     */
    public record Accumulation(Position loop, String clause) {}
}
