/* The functions of the C library that a program with directives replaces for its whole process, so that the JVM and the
 * drivers leave its signal handlers, its locale and its exit alone. Any other definition wins over these. */
#define _GNU_SOURCE
#include <dlfcn.h>

#include "module.h"

#define REPLACES __attribute__((weak, visibility("default")))
#define NEXT(name) ({ static __typeof__(name) *_Atomic next; next ?: (next = dlsym(RTLD_NEXT, #name)); })

extern __attribute__((visibility("hidden"))) const struct services *__accrun_services;

static bool is_guest(void) { return __accrun_services && __accrun_services->is_guest(); }

REPLACES int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    return __accrun_services && __accrun_services->takes_action(number, action, old) ? 0 : NEXT(sigaction)(number, action, old);
}

#define SIGNAL(name, flags)                                                                                       \
    REPLACES sighandler_t name(int number, sighandler_t handler) {                                                \
        struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;                                \
        return __accrun_services && __accrun_services->takes_action(number, &action, &old) ? old.sa_handler       \
                                                                                           : NEXT(name)(number, handler); \
    }

SIGNAL(signal, SA_RESTART)
SIGNAL(__sysv_signal, SA_RESETHAND | SA_NODEFER)

REPLACES char *setlocale(int category, const char *locale) { return is_guest() ? "C" : NEXT(setlocale)(category, locale); }

/* A driver's objects outlast those of the program, whose destructors may have directives. */
REPLACES int __cxa_atexit(void (*handler)(void *), void *argument, void *file) {
    return is_guest() ? 0 : NEXT(__cxa_atexit)(handler, argument, file);
}

static int start_thread(pthread_t *id, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
    return __accrun_services ? __accrun_services->start_thread(NEXT(pthread_create), id, attributes, function, argument)
                             : NEXT(pthread_create)(id, attributes, function, argument);
}

REPLACES __attribute__((alias("start_thread"))) create_thread pthread_create;

/* A sanitizer has its own. */
bool __accrun_interposes(void) { return dlsym(RTLD_DEFAULT, "pthread_create") == start_thread; }
