package org.accrun.runtime.device;

/** A kernel that the queues of the device that compiled it can launch. */
public interface CompiledKernel {
    /** How it was compiled, for the report: {@code nvrtc}, for one. */
    String route();

    /** The text that the device was given, or a listing of the bytecode. */
    String source();
}
