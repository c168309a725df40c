/* Preloaded into Wine, to keep PoCL and its LLVM from taking the signals that Wine itself works with. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <string.h>

int sigaction(int number, const struct sigaction *action, struct sigaction *before) {
    Dl_info caller;
    int kept = dladdr(__builtin_return_address(0), &caller) && (strstr(caller.dli_fname, "LLVM") || strstr(caller.dli_fname, "pocl"));
    return ((__typeof__(sigaction) *)dlsym(RTLD_NEXT, "sigaction"))(number, kept ? NULL : action, before);
}
