package org.accrun.compiler;

import org.accrun.compiler.diagnostic.Position;

/**
 * How a loop of the source ran, and why.
 *
 * @param parallel its iterations were spread over threads
 * @param reason in the user's terms
 */
public record LoopVerdict(Position position, boolean parallel, String reason) {}
