package org.accrun.runtime.execution;

import org.accrun.runtime.data.ActivityQueues;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.selection.Controls;
import org.accrun.runtime.selection.DeviceType;

/** The routines that test and wait for activity queues. */
final class QueueRoutines {
    private QueueRoutines() {}

    static long call(Routine routine, HostThread thread, int a, long b, int c) {
        Controls controls = thread.controls();
        return switch (routine) {
            case ACC_GET_DEFAULT_ASYNC -> controls.defaultAsync();
            case ACC_GET_CUDA_STREAM -> Addresses.cudaStream(controls.current(), controls.queue(a));
            case ACC_SET_CUDA_STREAM -> Addresses.setCudaStream(controls.current(), controls.queue(a), b);
            case ACC_GET_CURRENT_CUDA_DEVICE -> Addresses.cudaHandle(controls.current(), Device::cudaDevice);
            case ACC_GET_CURRENT_CUDA_CONTEXT -> Addresses.cudaHandle(controls.current(), Device::cudaContext);
            case ACC_ASYNC_TEST -> Waits.isDone(controls.current(), controls.queue(a)) ? 1 : 0;
            case ACC_ASYNC_TEST_DEVICE -> Waits.isDone(numbered(controls, b), controls.queue(a)) ? 1 : 0;
            case ACC_ASYNC_TEST_ALL -> Waits.areDone(controls.current()) ? 1 : 0;
            case ACC_ASYNC_TEST_ALL_DEVICE -> Waits.areDone(numbered(controls, a)) ? 1 : 0;
            case ACC_WAIT_ANY -> thread.waits().forAny(controls.current(), a, b);
            case ACC_WAIT_ANY_DEVICE -> thread.waits().forAny(numbered(controls, c), a, b);
            default -> {
                perform(routine, controls, a, (int) b, c);
                yield 0;
            }
        };
    }

    private static void perform(Routine routine, Controls controls, int a, int b, int c) {
        int host = ActivityQueues.SYNCHRONOUS;
        switch (routine) {
            case ACC_WAIT, ACC_ASYNC_WAIT -> Waits.forQueue(controls.current(), controls.queue(a), host);
            case ACC_WAIT_DEVICE -> Waits.forQueue(numbered(controls, b), controls.queue(a), host);
            case ACC_WAIT_ASYNC -> Waits.forQueue(controls.current(), controls.queue(a), controls.queue(b));
            case ACC_WAIT_DEVICE_ASYNC -> Waits.forQueue(numbered(controls, c), controls.queue(a), controls.queue(b));
            case ACC_WAIT_ALL, ACC_ASYNC_WAIT_ALL -> Waits.forAll(controls.current(), host);
            case ACC_WAIT_ALL_DEVICE -> Waits.forAll(numbered(controls, a), host);
            case ACC_WAIT_ALL_ASYNC -> Waits.forAll(controls.current(), controls.queue(a));
            case ACC_WAIT_ALL_DEVICE_ASYNC -> Waits.forAll(numbered(controls, b), controls.queue(a));
            default -> controls.setDefaultAsync(a);
        }
    }

    private static DataEnvironment numbered(Controls controls, long number) {
        return controls.device(DeviceType.CURRENT, (int) number);
    }
}
