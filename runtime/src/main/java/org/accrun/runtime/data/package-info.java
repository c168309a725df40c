/**
 * The data environment of one device: its present table, memory pool and activity queues, and the actions of data
 * clauses. Nothing here is safe for threads by itself: a caller holds the monitor of the {@code DataEnvironment}.
 */
package org.accrun.runtime.data;
