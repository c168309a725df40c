/**
 * Devices through TornadoVM, whose SDK is bound at run time. It makes the context, translates kernels from bytecode and
 * installs them. Memory, queues and launches in that context are those of {@code cuda} or {@code opencl}.
 */
package org.accrun.backend.tornado;
