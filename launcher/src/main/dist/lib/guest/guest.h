/* libaccrun.so: the part of the runtime that lives in native code, for the programs and libraries of `accrun cc`. It is C
 * because they allocate before any JVM exists, and must not wait for one.
 *
 *     modules.c  the linked files of the process, from their start to their end
 *     calls.c    their calls of the runtime
 *     java.c     starting the JVM, and JNI
 *     threads.c  which threads run host code, and their local variables
 *     blocks.c   the heap blocks and the globals
 *     signals.c  the handlers of faults, which the JVM and the program share
 */
#define _GNU_SOURCE
#include <jni.h>

#include "../clocks.h"
#include "module.h"

#define EXPORTED __attribute__((visibility("default")))

struct local { uintptr_t start, bytes, frame; };

struct thread {
    int depth;         /* of calls from code without checks */
    int constructs;    /* that it is in */
    bool runs;         /* it may be amid an access */
    bool stays;        /* it runs main */
    bool directed;     /* it has called the runtime since it came in */
    bool guest;        /* the runtime has started it */
    bool in_java;
    bool listed, counted;
    uintptr_t foreign; /* the frame whose call of code without checks is under way, or 0 */
    JNIEnv *env;
    bool attached;     /* by this library, and not by Java */
    uintptr_t frame;
    struct local *locals;
    _Atomic long local_count;
    struct thread *next;
};

extern _Thread_local struct thread self;

/* As the runtime's Allocation.Kind numbers them, after "none". */
enum kind { NONE, HEAP, GLOBAL, CONSTANT };
struct block { enum kind kind; uintptr_t start, end; bool escaped; };

/* modules.c */
extern struct module *_Atomic modules;
extern _Atomic long switches[2];
extern _Atomic bool leaked, interposed, forked;
extern pthread_mutex_t lists;
void publish_switches(void);
void end_before_drivers(void);
void receiving(void *buffer, void *request, int handle_bytes);
void awaiting(void *requests, int count, int *count_at, int fortran);
void flush_output(void);
_Noreturn void fail(const char *place, const char *message, const char *detail);

/* calls.c */
extern _Atomic bool used;
long call(struct module *, struct routine *, const char *place, const long arguments[6]);
long tell(struct routine *, long a, long b, long c, long d);
void report_access(void *address, size_t bytes, int kind, const char *place);
void touch(uintptr_t start, size_t bytes, int access), catch_up(void), surrender(void);

/* java.c */
extern _Atomic bool ready;
void start_java(void), await_java(void);
bool abandon_java(void), java_has_started(void), java_is_borrowed(void);
long call_java(struct module *, struct routine *, const char *place, const long arguments[6]);
void leave_java(void);

/* threads.c */
void enter(bool for_good), pause_thread(void), resume_thread(void), checked(void *frame), list_thread(void);
void begin_frame(void *frame), add_local(void *address, size_t bytes), count_thread(void);
bool leave(void), is_busy(void), is_threaded(void), is_guest(void);
int unchecked(int leaks, void *frame);
int start_thread(create_thread *, pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
struct block find_local(uintptr_t address);

/* blocks.c */
void allocated(void *address, size_t bytes), freed(void *address), escape(void *address), touch_block(void *address, int access);
void sort_globals(struct module *);
struct block notice_block(uintptr_t address);

/* signals.c */
void take_faults(void), watch_stack(void), save_handlers(void *jvm), restore_handlers(void *jvm_function);
sigset_t block_signals(void);
bool takes_action(int number, const struct sigaction *, struct sigaction *old);
extern _Atomic uintptr_t first_fault;
