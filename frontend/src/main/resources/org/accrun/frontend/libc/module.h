/* What a linked file and the installation's libaccrun.so know of each other. Users keep those files, so this is a stored
 * format: members may be added at the end of a struct, and nothing may change its meaning. */
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>

/* In the order of the front end's enum Trait. */
enum {
    PROGRAM = 1,     /* it is no library */
    DIRECTIVES = 2,  /* it calls the runtime */
    LEAKS = 4,       /* code without checks can name its functions, or shares a pointer variable with it */
    STARTS_LATE = 8, /* it forks or changes the environment, which a JVM that is starting would not survive */
    STARTS_EARLY = 16 /* it links one of NVIDIA's libraries, which must find the program's device current */
};

/* What the link has found out. */
struct link {
    long traits;
    const char *home, *payload;
    long payload_bytes;
    void **shared; /* the variables that code without checks can name, up to a null one */
};

struct global {
    uintptr_t start, bytes;
    bool constant;
    _Atomic bool escaped;
};

struct module {
    const struct link *link;
    void **symbols; /* the addresses that device code may need, in the order of the units */
    struct global *globals, *globals_end;
    long *switches;            /* the marks for reads, those for writes, and whether allocations are tracked */
    void *handle;              /* as __cxa_finalize takes it */
    const char **(*place)(void); /* the calling thread's variable for its line */
    const struct services **services; /* set first of all, since the runtime may start before accrun_attach returns */
    bool interposes;           /* the whole process calls the functions of program.c */
    bool reached;              /* it has called the runtime */
    struct module *_Atomic next;
};

/* A function of the runtime. Its number is 0 until its first call. */
struct routine {
    const char *name;
    _Atomic int number;
};

typedef int create_thread(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

struct services {
    long (*call)(struct module *, struct routine *, const char *place, const long arguments[6]);
    void (*detach)(struct module *);
    void (*access)(void *address, size_t bytes, int kind, const char *place);

    void (*enter)(bool for_good);
    bool (*leave)(void); /* true if the thread stays in the program */
    void (*pause)(void), (*resume)(void), (*catch_up)(void);
    int (*unchecked)(int leaks, void *frame);
    void (*checked)(void *frame);
    void (*frame)(void *frame), (*local)(void *address, size_t bytes);

    void (*allocated)(void *address, size_t bytes), (*freed)(void *address), (*escape)(void *address);
    void (*touch)(uintptr_t start, size_t bytes, int access), (*touch_block)(void *address, int access);

    clock_t (*clock)(void), (*times)(struct tms *);
    int (*getrusage)(int who, struct rusage *), (*clock_gettime)(clockid_t, struct timespec *);

    bool (*is_guest)(void); /* whether the calling thread works for the runtime */
    bool (*takes_action)(int signal, const struct sigaction *, struct sigaction *old);
    int (*start_thread)(create_thread *, pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

    void (*receiving)(void *buffer, void *request, int handle_bytes);
    void (*awaiting)(void *requests, int count, int *count_at, int fortran);

    void (*flush_with)(void (*flush)(void)); /* for buffers of output that are not the C library's */
};

void accrun_attach(struct module *);
