/* Which faults the JVM can turn into an InternalError. */
#include <dlfcn.h>
#include <signal.h>

#include "instructions.h"

static inline bool is_in_library(const void *code) {
    Dl_info library;
    return dladdr(code, &library);
}

static bool can_be_skipped(const siginfo_t *info, const ucontext_t *context) {
#ifdef __x86_64__
    unsigned char *code = (unsigned char *)context->uc_mcontext.gregs[REG_RIP];
    return code != info->si_addr && jvm_knows_length(code);
#else
    return true;
#endif
}

/* The processor does not tell a number that is no address at all. `Stop` knows the value that stands for one. */
static long faulty_address(const siginfo_t *info) { return info->si_code == SI_KERNEL ? -__LONG_MAX__ - 1 : (long)info->si_addr; }
