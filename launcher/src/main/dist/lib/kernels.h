/* Faults in the kernels that `multicore` has made with a C compiler. */
#include <dlfcn.h>
#include <signal.h>
#include <string.h>

/* For a fault in a kernel, the function that returns from that to Java. */
static void (*way_out_of_kernel(const ucontext_t *context))(void) {
    Dl_info owner;
    if (!dladdr((void *)context->uc_mcontext.gregs[REG_RIP], &owner) || !strstr(owner.dli_fname, "/accrun-kernel-")) return NULL;
    void *library = dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    return library ? dlsym(library, "accrun_leave_group") : NULL;
}
