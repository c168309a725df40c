/**
 * What the CUDA and OpenCL devices share: fast copies between pageable memory and a device, and graphs of repeated launches.
 */
package org.accrun.backend.driver;
