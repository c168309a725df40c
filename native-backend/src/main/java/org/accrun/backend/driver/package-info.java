/**
 * What the CUDA and OpenCL devices share: the cache of kernel binaries, and fast copies between
 * pageable memory and a device.
 */
package org.accrun.backend.driver;
