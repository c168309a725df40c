/** NVIDIA GPUs through the CUDA driver API. NVRTC compiles their kernels. */
package org.accrun.backend.cuda;
