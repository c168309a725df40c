package org.accrun.runtime.report;

import org.accrun.compiler.diagnostic.Position;

/**
 * The transfers of one variable by one line.
 *
 * @param spared the bytes that copying at once would have moved besides
 */
public record Traffic(Position position, String variable, Tally toDevice, Tally toHost, Tally spared) {}
