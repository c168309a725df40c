/** Any OpenCL device with coarse-grained shared virtual memory, which gives kernels raw addresses. */
package org.accrun.backend.opencl;
