/* Faults in the kernels that `multicore` has made with a C compiler. */
#include <dlfcn.h>
#include <signal.h>
#include <string.h>

/* Does not return if the fault is in a kernel: that one returns to Java instead. */
static void leave_kernel(const ucontext_t *context) {
    Dl_info owner;
    if (!dladdr((void *)context->uc_mcontext.gregs[REG_RIP], &owner) || !strstr(owner.dli_fname, "/accrun-kernel-")) return;
    void *library = dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    void (*leave)(void) = library ? dlsym(library, "accrun_leave_group") : NULL;
    if (leave) leave();
}
