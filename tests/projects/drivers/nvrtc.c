/* An NVRTC that says that it knows the GPUs in ARCHITECTURES, and whose machine code is the text that it was given. */
#include <stdlib.h>
#include <string.h>

static const int known[] = {ARCHITECTURES};

int nvrtcVersion(int *major, int *minor) { return *major = MAJOR, *minor = 0, 0; }
int nvrtcGetNumSupportedArchs(int *count) { return *count = sizeof known / sizeof *known, 0; }
int nvrtcGetSupportedArchs(int *into) { return memcpy(into, known, sizeof known), 0; }

int nvrtcCreateProgram(char **program, const char *text) { return *program = strcpy(malloc(strlen(text) + 1), text), 0; }
int nvrtcCompileProgram(void) { return 0; }
int nvrtcGetCUBINSize(const char *program, size_t *bytes) { return *bytes = strlen(program) + 1, 0; }
int nvrtcGetCUBIN(const char *program, char *into) { return strcpy(into, program), 0; }
int nvrtcDestroyProgram(char **program) { return free(*program), 0; }
