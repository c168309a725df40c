/* NVIDIA's driver, for a GPU whose memory is the host's and whose kernels do nothing. CARD is its architecture, and DRIVER the
 * version of CUDA. It takes the kernels' text from nvrtc.c, lets them have groups of GROUP threads, and prints each launch. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = 1, MOST_PARAMETERS = 512 };

static int setting(const char *name, int usual) { return getenv(name) ? atoi(getenv(name)) : usual; }

int cuDriverGetVersion(int *version) { return *version = setting("DRIVER", 12000), 0; }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGet(int *device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char *name, int room, int device) { return strncpy(name, "Stand-in", room), 0; }
int cuDeviceTotalMem_v2(size_t *bytes, int device) { return *bytes = 4ull << 30, 0; }
int cuMemGetInfo_v2(size_t *unused, size_t *all) { return *unused = *all = 4ull << 30, 0; }

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    int card = setting("CARD", 52), values[100] = {[1] = 1024, [8] = 49152, [10] = 32, [16] = 13, [39] = 2048};
    values[75] = card / 10, values[76] = card % 10;
    return *value = values[attribute], 0;
}

int cuMemAlloc_v2(uintptr_t *address, size_t bytes) { return *address = ((uintptr_t)calloc(bytes + 256, 1) + 255) & ~(uintptr_t)255, 0; }
int cuMemHostAlloc(uintptr_t *address, size_t bytes) { return cuMemAlloc_v2(address, bytes); }
int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes) { return memmove(to, from, bytes), 0; }
int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes) { return memmove(to, from, bytes), 0; }
int cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes) { return memmove(to, from, bytes), 0; }
int cuMemsetD8Async(void *to, unsigned char value, size_t bytes) { return memset(to, value, bytes), 0; }

/* A module, and its function, is the number of its parameters. */
int cuModuleLoadData(uintptr_t *module, const char *text) {
    const char *at = strchr(strchr(strstr(text, "__launch_bounds__"), ')'), '(');
    for (*module = 1; *at != '{'; at++) *module += *at == ',';
    return *module > MOST_PARAMETERS ? INVALID_VALUE : 0;
}

int cuModuleGetFunction(uintptr_t *function, uintptr_t module) { return *function = module, 0; }
int cuFuncGetAttribute(int *value, int attribute) { return *value = setting("GROUP", 1024), 0; }

int cuLaunchKernel(uintptr_t parameters, unsigned groups, unsigned y, unsigned z, unsigned size, unsigned height, unsigned depth,
                   unsigned shared, void *stream, void **arguments) {
    fprintf(stderr, "launch of %u groups of %u", groups, size);
    if (parameters == MOST_PARAMETERS) fprintf(stderr, ", whose last argument leads to %g", **(double **)arguments[parameters - 1]);
    fputs("\n", stderr);
    fflush(stderr);
    return size > setting("GROUP", 1024) ? INVALID_VALUE : 0;
}

#define EACH(define, a, b, c, d) define(a) define(b) define(c) define(d)
#define MAKES(name) int cu##name(uintptr_t *handle) { return *handle = 1, 0; }
#define SUCCEEDS(name) int cu##name(void) { return 0; }
#define UNUSED(name) int cu##name(void) { abort(); }

EACH(MAKES, DevicePrimaryCtxRetain, StreamCreate, EventCreate, GraphCreate)
EACH(SUCCEEDS, Init, DevicePrimaryCtxRelease_v2, CtxSetCurrent, CtxSetLimit)
EACH(SUCCEEDS, CtxSynchronize, MemFree_v2, MemHostRegister_v2, MemHostUnregister)
EACH(SUCCEEDS, MemFreeHost, ModuleUnload, StreamDestroy_v2, StreamQuery)
EACH(SUCCEEDS, StreamSynchronize, StreamWaitEvent, EventRecord, EventQuery)
EACH(SUCCEEDS, EventElapsedTime, EventDestroy_v2, GetErrorString, GraphDestroy)
EACH(UNUSED, GraphAddKernelNode, GraphAddDependencies, GraphExecKernelNodeSetParams, GraphInstantiateWithFlags)
UNUSED(GraphLaunch) UNUSED(GraphExecDestroy)
