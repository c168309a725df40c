/* As much of NVIDIA's driver as listing its GPUs takes. CARD is the one GPU's architecture, and DRIVER the version of CUDA. */
#include <stdlib.h>
#include <string.h>

int cuInit(unsigned flags) { return 0; }
int cuDriverGetVersion(int *version) { return *version = atoi(getenv("DRIVER")), 0; }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGet(int *device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char *name, int room, int device) { return strncpy(name, "Stand-in", room), 0; }
int cuDeviceTotalMem_v2(size_t *bytes, int device) { return *bytes = 4ul << 30, 0; }

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    int card = atoi(getenv("CARD"));
    return *value = attribute == 75 ? card / 10 : attribute == 76 ? card % 10 : 0, 0;
}

#define UNUSED(name) int cu##name(void) { abort(); }
#define UNUSED4(a, b, c, d) UNUSED(a) UNUSED(b) UNUSED(c) UNUSED(d)

UNUSED4(DevicePrimaryCtxRetain, DevicePrimaryCtxRelease_v2, CtxSetCurrent, CtxSetLimit)
UNUSED4(CtxSynchronize, MemGetInfo_v2, MemAlloc_v2, MemFree_v2)
UNUSED4(MemHostAlloc, MemHostRegister_v2, MemHostUnregister, MemFreeHost)
UNUSED4(MemcpyHtoDAsync_v2, MemcpyDtoHAsync_v2, MemcpyDtoDAsync_v2, MemsetD8Async)
UNUSED4(ModuleLoadData, ModuleGetFunction, ModuleUnload, LaunchKernel)
UNUSED4(StreamCreate, StreamDestroy_v2, StreamQuery, StreamSynchronize)
UNUSED4(StreamWaitEvent, GraphCreate, GraphAddKernelNode, GraphAddDependencies)
UNUSED4(GraphExecKernelNodeSetParams, GraphInstantiateWithFlags, GraphLaunch, GraphDestroy)
UNUSED4(GraphExecDestroy, EventCreate, EventRecord, EventQuery)
UNUSED(EventElapsedTime) UNUSED(EventDestroy_v2) UNUSED(GetErrorString)
