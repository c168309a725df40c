/* An NVRTC that compiles nothing, and says that it knows the GPUs in ARCHITECTURES. */
#include <string.h>

static const int known[] = {ARCHITECTURES};

int nvrtcVersion(int *major, int *minor) { return *major = MAJOR, *minor = 0, 0; }
int nvrtcGetNumSupportedArchs(int *count) { return *count = sizeof known / sizeof *known, 0; }
int nvrtcGetSupportedArchs(int *into) { return memcpy(into, known, sizeof known), 0; }
