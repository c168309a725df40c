package org.accrun.backend.cuda;

import org.accrun.runtime.device.DeviceInfo;

/**
 * A GPU, and the compiler that suits it.
 *
 * @param device its {@code CUdevice}
 * @param target what {@code nvrtc} compiles for, such as {@code sm_90}
 */
record Card(long device, DeviceInfo info, Nvrtc nvrtc, String target) {}
