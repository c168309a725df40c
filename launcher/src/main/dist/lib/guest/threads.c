/* Which threads run host code, which of them have called code without checks, and their local variables. Data may begin to
 * stay on a device only while no thread is amid an access, and no such call is under way. */
#include "guest.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MOST_LOCALS = 1 << 20 };

_Thread_local struct thread self;

static struct thread *threads;
static _Atomic int running, foreign_calls, alive;
static _Atomic bool threaded;
static pthread_key_t ending;

bool is_busy(void) { return running > 0 || foreign_calls > 0; }
bool is_threaded(void) { return threaded; }
bool is_guest(void) { return self.guest || self.in_java; }

/* After `pthread_exit` in main, the runtime's threads must not keep the process alive. */
static void end_thread(void *unused) {
    if (self.guest) return accrun_leave_out_thread();
    pause_thread();
    self.depth = 0;
    checked((void *) UINTPTR_MAX);
    if (self.counted && --alive == 0 && !forked) exit(0);
    self.counted = false;
    leave_java();
    pthread_mutex_lock(&lists);
    for (struct thread **link = &threads; *link; link = &(*link)->next) {
        if (*link != &self) continue;
        *link = self.next;
        break;
    }
    pthread_mutex_unlock(&lists);
    if (self.locals) munmap(self.locals, MOST_LOCALS * sizeof *self.locals);
    self.locals = NULL, self.local_count = 0, self.listed = false;
}

static __attribute__((constructor)) void make_key(void) { pthread_key_create(&ending, end_thread); }

void list_thread(void) {
    if (self.listed) return;
    self.listed = true;
    pthread_setspecific(ending, &self);
    pthread_mutex_lock(&lists);
    if (threads) threaded = true;
    self.next = threads;
    threads = &self;
    pthread_mutex_unlock(&lists);
}

void count_thread(void) {
    alive++;
    self.counted = true;
    pthread_setspecific(ending, &self);
}

struct start { void *(*function)(void *), *argument; bool guest; };

static void *run_thread(void *boxed) {
    struct start start = *(struct start *) boxed;
    free(boxed);
    self.guest = start.guest, self.counted = !start.guest;
    pthread_setspecific(ending, &self);
    return start.function(start.argument);
}

int start_thread(create_thread *create, pthread_t *id, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
    bool guest = is_guest();
    struct start *start = malloc(sizeof *start);
    if (!start) return EAGAIN;
    *start = (struct start){function, argument, guest};
    sigset_t mask;
    if (guest) mask = block_signals();
    else alive++, threaded = true;
    int error = create(id, attributes, run_thread, start);
    if (guest) pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (error) alive -= !guest, free(start);
    return error;
}

void pause_thread(void) {
    if (self.runs) self.runs = false, running--;
}

void resume_thread(void) {
    if (self.depth && !self.runs) self.runs = true, running++;
    publish_switches();
}

void enter(bool for_good) {
    self.stays |= for_good;
    if (self.depth++) return;
    list_thread();
    self.local_count = 0;
    resume_thread();
}

/* The caller has no checks, and may have been handed any pointer. */
bool leave(void) {
    if (self.stays) return true;
    if (self.depth == 1 && self.directed) {
        self.directed = false;
        if (switches[1]) leaked = true;
        surrender();
    }
    if (--self.depth == 0) pause_thread();
    return false;
}

static void drop_locals(uintptr_t frame) {
    long count = self.local_count;
    while (count && self.locals[count - 1].frame <= frame) count--;
    __c11_atomic_store(&self.local_count, count, __ATOMIC_RELAXED);
}

int unchecked(int leaks, void *frame) {
    if (leaks && !leaked) leaked = true;
    if (!modules->switches[2]) return false;
    drop_locals((uintptr_t) frame - 1);
    if (!leaked) return catch_up(), false;
    if (!self.foreign) self.foreign = (uintptr_t) frame, foreign_calls++;
    surrender();
    return true;
}

/* It also ends the calls and the waits that an exception or a longjmp has left. */
void checked(void *frame) {
    if (self.foreign && self.foreign <= (uintptr_t) frame) self.foreign = 0, foreign_calls--;
    if (!self.runs) resume_thread();
}

/* Nothing tells of a variable's end. It is dropped when a frame takes the place of its own, or of one above. */
void begin_frame(void *frame) { drop_locals(self.frame = (uintptr_t) frame); }

void add_local(void *address, size_t bytes) {
    if (!self.locals) {
        void *room = mmap(NULL, MOST_LOCALS * sizeof *self.locals, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (room == MAP_FAILED) return;
        self.locals = room;
        list_thread();
    }
    long count = self.local_count;
    if (count == MOST_LOCALS) return;
    self.locals[count] = (struct local){(uintptr_t) address, bytes, self.frame};
    __c11_atomic_store(&self.local_count, count + 1, __ATOMIC_RELEASE);
}

struct block find_local(uintptr_t address) {
    struct block found = {NONE};
    pthread_mutex_lock(&lists);
    for (struct thread *thread = threads; thread && !found.kind; thread = thread->next) {
        for (long i = thread->local_count; i-- > 0 && !found.kind;) {
            struct local local = thread->locals[i];
            if (address - local.start < local.bytes) found = (struct block){GLOBAL, local.start, local.start + local.bytes};
        }
    }
    pthread_mutex_unlock(&lists);
    return found;
}
