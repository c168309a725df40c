/**
 * The truth about the host program's memory: its {@link org.accrun.runtime.memory.Allocations}, the {@link
 * org.accrun.runtime.memory.Validity} of each cached copy, and the {@link org.accrun.runtime.memory.HostWatch} that sees host
 * code use it. It knows no device: the package {@code data} moves the bytes.
 */
package org.accrun.runtime.memory;
