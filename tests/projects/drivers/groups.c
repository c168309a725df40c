/* The system's OpenCL, whose kernels allow groups of only 48 threads. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>

enum { LARGEST = 48, INVALID_WORK_GROUP_SIZE = -54 };

int clGetKernelWorkGroupInfo(void *kernel, void *device, unsigned property, size_t room, size_t *value) { return *value = LARGEST, 0; }

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned rank, size_t *offset, size_t *threads, size_t *group, unsigned count,
                           void *after, void *event) {
    __typeof__(clEnqueueNDRangeKernel) *enqueue = dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
    return *group > LARGEST ? INVALID_WORK_GROUP_SIZE : enqueue(queue, kernel, rank, offset, threads, group, count, after, event);
}
