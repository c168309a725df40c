/* The system's OpenCL, whose devices pass for GPUs that have neither shared virtual memory nor double. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

enum { TYPE = 0x1000, DOUBLE_FP_CONFIG = 0x1032, SVM_CAPABILITIES = 0x1053, GPU = 4, INVALID_VALUE = -30 };

int clGetDeviceInfo(void *device, unsigned property, size_t room, void *value, size_t *size) {
    if (property == SVM_CAPABILITIES || property == DOUBLE_FP_CONFIG) return INVALID_VALUE;
    if (property == TYPE) return memcpy(value, &(long){GPU}, sizeof(long)), 0;
    return ((__typeof__(clGetDeviceInfo) *) dlsym(RTLD_NEXT, "clGetDeviceInfo"))(device, property, room, value, size);
}

void *clSVMAlloc(void) { return NULL; }
