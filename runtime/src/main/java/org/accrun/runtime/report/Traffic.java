package org.accrun.runtime.report;

import org.accrun.compiler.diagnostic.Position;

/** The transfers of one variable by one line. */
public record Traffic(Position position, String variable, Tally toDevice, Tally toHost) {}
