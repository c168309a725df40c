/* Turns the program's bad memory accesses into something that Java can report, instead of a crash of the JVM.
 * This is C because the JVM itself takes SIGSEGV in places where no Java code may run. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "kernels.h"
#include "skips.h"

/* The JVM's handler, which it exports for programs that install their own. */
static int (*jvm_handles)(int signal, siginfo_t *info, void *context, int abort_if_not);
static void (*stop_run)(int signal);
static int fatal_signal;
static int skips_left;

/* The address of the first access that failed, or -1. */
volatile long accrun_first_fault = -1;

/* Set if that access came of a thread that Truffle does not know calling the program. */
volatile bool accrun_unknown_caller;

enum { HANDLER_FRAMES = 3, MOST_FRAMES = 64 };

/* Truffle's way in from native code faults on such a thread, whose stack has nothing of Java's on it. */
static __attribute__((noinline)) bool is_unknown_caller(void) {
    void *frames[MOST_FRAMES];
    Dl_info library;
    int count = backtrace(frames, MOST_FRAMES);
    for (int i = count - 1; i >= HANDLER_FRAMES && dladdr(frames[i], &library); i--)
        if (i == HANDLER_FRAMES) return strstr(library.dli_fname, "libtrufflenfi");
    return false;
}

/* Java can be called only from a library that the program called: not from compiled code, nor from the JVM's own. */
static __attribute__((noinline)) bool may_call_java(void) {
    void *frames[MOST_FRAMES];
    Dl_info jvm, library;
    dladdr(jvm_handles, &jvm);
    int count = backtrace(frames, MOST_FRAMES), in_libraries = 0;
    for (; in_libraries < count && dladdr(frames[in_libraries], &library); in_libraries++)
        if (library.dli_fbase == jvm.dli_fbase) return false;
    return in_libraries > HANDLER_FRAMES;
}

static void *stop_and_exit(void *unused) {
    stop_run(fatal_signal);
    _exit(128 + fatal_signal);
}

/* The thread that faulted may hold something that Java waits for, such as malloc's lock. */
static void give_up(int unused) {
    dprintf(STDERR_FILENO, "accrun: error: the program was stopped: %s\n", strsignal(fatal_signal));
    _exit(128 + fatal_signal);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    if (number != SIGABRT && jvm_handles(number, info, context, false)) return;
    if (number == SIGSEGV) {
        if (accrun_first_fault == -1) accrun_first_fault = faulty_address(info);
        void (*leave)(void) = way_out_of_kernel(context);
        if (leave) leave();
        /* Host code reaches memory through Unsafe, where the JVM answers a SIGBUS by throwing InternalError. */
        if (skips_left-- > 0 && can_be_skipped(info, context) && jvm_handles(SIGBUS, info, context, false)) return;
    }
    fatal_signal = number;
    signal(SIGALRM, give_up);
    alarm(3);
    accrun_unknown_caller = is_unknown_caller();
    if (may_call_java()) stop_and_exit(NULL);
    pthread_t other;
    pthread_create(&other, NULL, stop_and_exit, NULL);
    for (;;) pause();
}

/* `stop` is called for a fault that cannot become an exception, if possible on its thread. The process ends when it returns. */
void accrun_catch_faults(void (*stop)(int signal)) {
    jvm_handles = dlsym(RTLD_DEFAULT, "JVM_handle_linux_signal");
    if (!jvm_handles) return;
    stop_run = stop;
    may_call_java(); /* Its first call loads a library, which a handler should not. */
    accrun_first_fault = -1;
    skips_left = MOST_SKIPS;
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaction(signals[i], &action, NULL);
}
