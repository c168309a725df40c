/**
 * What the CUDA and OpenCL devices share: calls into a driver, the cache of kernel binaries, and fast copies between
 * pageable memory and a device.
 */
package org.accrun.backend.driver;
