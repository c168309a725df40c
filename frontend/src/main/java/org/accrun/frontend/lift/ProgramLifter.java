package org.accrun.frontend.lift;

import java.util.stream.IntStream;
import java.util.List;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import java.util.Set;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
/** Lifts all the regions of a program. */
public final class ProgramLifter {
    public ProgramLifter(LlvmModule module, LlvmModule library) {}

    public Program lift(List<RegionSite> sites, Set<String> pointerTargets) {
        return new Program(sites.stream().map(site -> new Region(site.construct(), site.position(),
                IntStream.range(0, site.captures().size()).mapToObj(i -> new Region.Capture(new Var("", i, Type.PTR), site.captures().get(i).variable())).toList(),
                List.of(new Stmt.Trap("regions are not lifted yet", site.position())))).toList(), List.of(), List.of());
    }
}
