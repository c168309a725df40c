/* Turns the program's bad memory accesses into something that Java can report, instead of a crash of the JVM.
 * This is C because the JVM itself takes SIGSEGV in places where no Java code may run. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>

/* The JVM's handler, which it exports for programs that install their own. */
static int (*jvm_handles)(int signal, siginfo_t *info, void *context, int abort_if_not);
static void (*stop_run)(int signal);

/* The address of the first access that failed, or -1. */
volatile long accrun_first_fault = -1;

static void on_signal(int signal, siginfo_t *info, void *context) {
    if (signal != SIGABRT && jvm_handles(signal, info, context, false)) return;
    if (signal == SIGSEGV && accrun_first_fault == -1) accrun_first_fault = (long)info->si_addr;
    /* Sulong reaches memory through Unsafe, where the JVM answers a SIGBUS by throwing InternalError. */
    if (signal == SIGSEGV && jvm_handles(SIGBUS, info, context, false)) return;
    /* The fault is in a native library, which may hold a lock that the report needs. */
    alarm(10);
    stop_run(signal);
    _exit(128 + signal);
}

/* `stop` is called on a thread that faults in native code, and does not return. */
void accrun_catch_faults(void (*stop)(int signal)) {
    jvm_handles = dlsym(RTLD_DEFAULT, "JVM_handle_linux_signal");
    if (!jvm_handles) return;
    stop_run = stop;
    accrun_first_fault = -1;
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaction(signals[i], &action, NULL);
}
