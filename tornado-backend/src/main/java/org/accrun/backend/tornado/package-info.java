/**
 * Devices through TornadoVM's OpenCL back end, which {@link org.accrun.backend.tornado.Sdk} loads from {@code
 * TORNADOVM_HOME}. A device's memory is one buffer. A kernel reaches TornadoVM as bytecode if its compiler is known to get
 * that shape right, and otherwise as text.
 */
package org.accrun.backend.tornado;
