/* The code in each program and library that accrun links. It finds the installation's libaccrun.so, and leads the calls
 * of host code there. The compiler's command defines ROUTINES, which names those of OpenACC. */
#define _GNU_SOURCE
#include <cpuid.h>
#include <dlfcn.h>
#include <limits.h>

#include "module.h"

/* The callers of a check keep all their registers. These functions use none but the general ones, and save those. */
#define AT_CHECK __attribute__((preserve_most, target("general-regs-only")))
#include "watch.c"

#define HIDDEN __attribute__((visibility("hidden")))
#define SERVICE(name, ...) if (__accrun_services) __accrun_services->name(__VA_ARGS__)

/* The first of a file's two links goes without __accrun_link. */
extern HIDDEN __attribute__((weak)) const struct link __accrun_link;
extern HIDDEN __attribute__((weak)) void *__start_accrun_symbols[], *__dso_handle;
extern HIDDEN __attribute__((weak)) struct global __start_accrun_globals[], __stop_accrun_globals[];
extern HIDDEN __attribute__((weak)) bool __accrun_interposes(void);

/* Every object of accrun's wants this, so that another linker's message says what to do. */
const char __link_with_accrun_cc;

/* Null in a file without directives, on a machine without accrun. */
const struct services *__accrun_services;
long __accrun_marks[3];
_Thread_local bool __accrun_inside;
_Thread_local const char *__accrun_place;

static const char **place(void) { return &__accrun_place; }

static struct module module = {
    &__accrun_link, __start_accrun_symbols, __start_accrun_globals, __stop_accrun_globals, __accrun_marks, &__dso_handle, place,
    &__accrun_services};

static void *open_in(const char *home) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lib/libaccrun.so", home);
    return dlopen(path, RTLD_NOW);
}

static void *open_on_path(void) {
    for (const char *rest = getenv("PATH"); rest && *rest; rest += strspn(rest, ":")) {
        char command[PATH_MAX], real[PATH_MAX + 3];
        int length = strcspn(rest, ":");
        snprintf(command, sizeof command, "%.*s/accrun", length, rest);
        rest += length;
        if (!realpath(command, real)) continue;
        char *name = strrchr(real, '/');
        strcpy(name, "/..");
        void *library = open_in(real);
        if (library) return library;
    }
    return NULL;
}

static void find_accrun(void) {
    const char *chosen = getenv("ACCRUN_HOME");
    void *library = dlopen("libaccrun.so", RTLD_NOW | RTLD_NOLOAD);
    if (chosen && !*chosen) chosen = NULL;
    if (!library) library = open_in(chosen ? chosen : __accrun_link.home);
    if (!library && !chosen) library = open_on_path();
    __typeof__(accrun_attach) *attach = library ? dlsym(library, "accrun_attach") : NULL;
    if (attach) {
        module.interposes = __accrun_interposes && __accrun_interposes();
        attach(&module);
    } else if (__accrun_link.traits & DIRECTIVES) {
        fprintf(stderr, "accrun: error: this program needs %s %s; set ACCRUN_HOME to the directory that holds its bin and lib\n",
                library ? "a newer accrun than that in" : "accrun, which is not in", chosen ? chosen : __accrun_link.home);
        exit(127);
    }
    dlerror();
}

/* A library's constructor may call the program before the program's own have run. */
static __attribute__((constructor(2))) void attach(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!__accrun_services) pthread_once(&once, find_accrun);
}

static __attribute__((destructor(2))) void detach(void) { SERVICE(detach, &module); }

/* Directives and routines. Each ignores the arguments that it was not given. */

static long call(struct routine *routine, const char *at, const long arguments[6]) {
    attach();
    return __accrun_services->call(&module, routine, at, arguments);
}

#define CALL(name, at)                                                     \
    long name(long a, long b, long c, long d, long e, long f) {            \
        static struct routine routine = {#name};                           \
        return call(&routine, at, (long[]){a, b, c, d, e, f});             \
    }
#define ROUTINE(name) __attribute__((weak, visibility("protected"))) CALL(name, __accrun_place)

CALL(__accrun_begin, NULL)
CALL(__accrun_end, NULL)
CALL(__accrun_directive, NULL)
CALL(__accrun_use_device, NULL)
CALL(__accrun_launch, NULL)
CALL(__accrun_surrogate, NULL)
ROUTINES

void __accrun_access(void *address, size_t bytes, int kind, const char *at) { SERVICE(access, address, bytes, kind, at); }
void __accrun_flush_with(void (*flush)(void)) { SERVICE(flush_with, flush); }

/* Where a thread is. */

static void enter(bool for_good) {
    __accrun_inside = true;
    attach();
    SERVICE(enter, for_good);
}

void __accrun_enter_main(void) { enter(true); }
void __accrun_enter(void) { enter(false); }
void __accrun_leave(void) { __accrun_inside = !__accrun_services || __accrun_services->leave(); }
void __accrun_pause(void) { SERVICE(pause); }
void __accrun_resume(void) { SERVICE(resume); }
void __accrun_catch_up(void) { SERVICE(catch_up); }
int __accrun_unchecked(int leaks) { return __accrun_services && __accrun_services->unchecked(leaks, __builtin_dwarf_cfa()); }
void __accrun_checked(void) { SERVICE(checked, __builtin_dwarf_cfa()); }

/* Memory. */

void __accrun_frame(void) { SERVICE(frame, __builtin_dwarf_cfa()); }
void __accrun_local(void *address, size_t bytes) { SERVICE(local, address, bytes); }
void __accrun_allocated(void *address, size_t bytes) { if (__accrun_marks[2]) SERVICE(allocated, address, bytes); }
void __accrun_freed(void *address) { if (__accrun_marks[2]) SERVICE(freed, address); }
void __accrun_escape(void *address) { if (__accrun_marks[2]) SERVICE(escape, address); }
void __accrun_receiving(void *buffer, void *request, int handle_bytes) { if (__accrun_marks[2]) SERVICE(receiving, buffer, request, handle_bytes); }
void __accrun_awaiting(void *requests, int count, int *count_at, int fortran) { if (__accrun_marks[2]) SERVICE(awaiting, requests, count, count_at, fortran); }
void __accrun_touch_block(void *address, int access) { SERVICE(touch_block, address, access); }

AT_CHECK __attribute__((noinline)) void __accrun_touch(uintptr_t start, size_t bytes, int access) {
    enum { SSE_AVX_AND_AVX512 = 0xe6, HEADER = 512 };
    static _Atomic unsigned features;
    unsigned a, b, c, d;
    if (!features) {
        __cpuid(1, a, b, c, d);
        features = c;
    }
    _Alignas(64) char saved[4096];
    for (int i = 0; i < 8; i++) ((volatile long *) (saved + HEADER))[i] = 0;
    if (features & bit_OSXSAVE) __asm__ volatile("xsave64 %0" : "+m"(saved) : "a"(SSE_AVX_AND_AVX512), "d"(0));
    else __asm__ volatile("fxsave64 %0" : "+m"(saved));
    __accrun_services->touch(start, bytes, access);
    if (features & bit_OSXSAVE) __asm__ volatile("xrstor64 %0" : : "m"(saved), "a"(SSE_AVX_AND_AVX512), "d"(0));
    else __asm__ volatile("fxrstor64 %0" : : "m"(saved));
}

/* The clocks of the process's own time leave out that of the runtime's compilers. */

#define CLOCK(result, name, parameters, ...) \
    result __accrun_tracked_##name parameters { return (__accrun_services ? __accrun_services->name : name)(__VA_ARGS__); }

CLOCK(clock_t, clock, (void))
CLOCK(clock_t, times, (struct tms *used), used)
CLOCK(int, getrusage, (int who, struct rusage *used), who, used)
CLOCK(int, clock_gettime, (clockid_t clock, struct timespec *time), clock, time)
