package org.accrun.compiler.plan;

import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Region;

/** What the directives say about running a loop in parallel. */
public enum Marking {
    /** The user vouches for it. */
    INDEPENDENT,
    /** The user asks for it where it can be proven safe. */
    AUTO,
    /** Nobody asked, so it is done where that is safe, and nothing is said where it is not. */
    UNMARKED,
    SEQ;

    /** The marking of a loop, once {@link SpreadCollapse} has given each collapsed loop the directive. */
    public static Marking of(LoopSource source, Region.Construct construct) {
        LoopDirective directive = source.directive();
        if (construct == Region.Construct.SERIAL) {
            return SEQ;
        }
        if (directive == null) {
            return construct == Region.Construct.KERNELS ? AUTO : UNMARKED;
        }
        return switch (directive.mode()) {
            case INDEPENDENT -> INDEPENDENT;
            case AUTO -> AUTO;
            case SEQ -> SEQ;
            case UNSPECIFIED -> construct == Region.Construct.KERNELS ? AUTO : INDEPENDENT;
        };
    }
}
