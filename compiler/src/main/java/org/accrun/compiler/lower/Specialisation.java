package org.accrun.compiler.lower;

import java.util.List;
import java.util.Map;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.schedule.Schedule;

/**
 * All that a kernel assumes of its launches.
 *
 * @param constants the inputs that are folded into it
 * @param pointers what holds of each pointer that it is given
 * @param privateRoots the pointers to gang-private storage of which each thread needs its own copy
 * @param repeatable its reductions must give the same bits at every launch
 */
public record Specialisation(
        Schedule schedule,
        Map<Var, Long> constants,
        List<Kernel.Parameter> pointers,
        List<Var> privateRoots,
        boolean repeatable) {}
