/* Which faults the JVM can turn into an InternalError. */
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>

/* It may first finish a compiled loop, which could take hours. */
enum { MOST_SKIPS = 200000 };

/* The JVM steps over the instruction that faulted, and gives up on any whose length it does not know. */
static bool can_be_skipped(const siginfo_t *info, const ucontext_t *context) {
#ifdef __x86_64__
    unsigned char *code = (unsigned char *)context->uc_mcontext.gregs[REG_RIP];
    if (code == info->si_addr) return false;
    if (*code == 0x62 || *code == 0xc4 || *code == 0xc5) return true; /* AVX */
    bool narrow = *code == 0x66;
    while (*code == 0x66 || *code == 0xf2 || *code == 0xf3 || (*code & 0xf0) == 0x40) code++;
    if (*code == 0x0f) return memchr("\x10\x11\x2e\x2f\x58\x59\xaf\xb6\xb7\xbe\xbf", code[1], 11);
    if (narrow) return memchr("\x89\x8b\xc7", *code, 3);
    /* A load that extends the sign is as long as a plain one. Only the JVM's compiled code is in no library. */
    Dl_info library;
    if (*code == 0x63 && !dladdr(code, &library)) *code = 0x8b;
    return (*code < 0x40 && (*code & 7) < 4) || memchr("\x69\x6b\x80\x81\x83\x85\x88\x89\x8a\x8b\xc6\xc7", *code, 12);
#else
    return true;
#endif
}
