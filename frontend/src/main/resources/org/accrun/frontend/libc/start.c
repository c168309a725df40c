/* The native code in each program and library that accrun links. It finds the installation, whose libaccrun.so does the
 * rest. Users keep these files, so `struct module` and the two functions that it looks up are a stored format. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HIDDEN __attribute__((visibility("hidden")))

struct module {
    struct module *next;    /* in the ring of those that run as one program */
    long started;
    const char *payload;
    long payload_bytes;
    void **symbols;         /* a name and an address for each, up to a null name */
    const char **libraries; /* the symbols of the modules that it was linked with, up to a null one */
    const char *home;
};

/* The first of a file's two links goes without it. */
extern HIDDEN __attribute__((weak)) struct module __accrun_module;

static int (*run_main)(struct module *, int, char **);
static void (*call)(struct module *, const char *, void *);

/* Whichever module of a ring is called first starts them all. */
static __attribute__((constructor(101))) void join_libraries(void) {
    struct module *self = &__accrun_module;
    for (const char **name = self->libraries; *name; name++) {
        struct module *library = dlsym(RTLD_DEFAULT, *name), *member = self;
        if (!library || library->started) continue;
        while (member != library && member->next != self) member = member->next;
        if (member == library) continue;
        member->next = library->next;
        library->next = self;
    }
}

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
    if (!library) library = open_in(chosen ? chosen : __accrun_module.home);
    if (!library && !chosen) library = open_on_path();
    if (!library) {
        fprintf(stderr, "accrun: error: this program needs accrun, which is not in %s; set ACCRUN_HOME to the directory "
                "that holds its bin and lib\n", chosen ? chosen : __accrun_module.home);
        exit(127);
    }
    run_main = dlsym(library, "accrun_main");
    call = dlsym(library, "accrun_call");
}

static pthread_once_t found = PTHREAD_ONCE_INIT;

HIDDEN int __accrun_main(int count, char **arguments) {
    pthread_once(&found, find_accrun);
    return run_main(&__accrun_module, count, arguments);
}

HIDDEN void __link_with_accrun_cc(const char *function, void *frame) {
    pthread_once(&found, find_accrun);
    call(&__accrun_module, function, frame);
}
