package org.accrun.compiler.plan;

import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Var;

/**
 * What a nest was shaped on, and each launch must find to hold.
 *
 * @param unchanged loads that the host makes for the nest, whose memory it must not write
 * @param untouched those whose memory it must not even read
 * @param unaliased the roots that must overlap no other
 * @param independent no two of its iterations may meet
 */
public record Assumptions(
        List<Expr.Load> unchanged, List<Expr.Load> untouched, Set<Var> unaliased, boolean independent) {}
