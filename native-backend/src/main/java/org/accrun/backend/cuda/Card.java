package org.accrun.backend.cuda;

import org.accrun.runtime.device.DeviceInfo;

/**
 * A GPU, and the compiler that suits it.
 *
 * @param device its {@code CUdevice}
 * @param output what {@code nvrtc} makes for it
 */
record Card(long device, DeviceInfo info, Nvrtc nvrtc, Nvrtc.Output output) {}
