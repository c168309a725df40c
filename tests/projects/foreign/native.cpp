#include "native.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static int *kept, *last;
static sem_t *asked, *answered;

long visit(int *a) { return a[9]++; }
void keep(int *a) { kept = a; }
long visit_kept() { return visit(kept); }
long visit_handle(Handle *handle) { return visit((int *) handle->address); }
void keep_view(View *view) { kept = view->data; }
void *visit_in_thread(void *a) { return (void *) visit((int *) a); }
int by_first(const void *a, const void *b) { return **(int **) a - **(int **) b; }
long operator-(const View &view) { return visit(view.data); }
long (*native::visitor)(int *) = visit;
long acc_visit(int *a) { return visit(a); }
long mtx_visit(View *view) { return visit(view->data); }
long mbuf_visit(View *view) { return visit(view->data); }
long __solver_MOD_visit() { return visit(kept); }

void repeat(void (*work)(int *), View *view) {
    for (int i = 0; i < 2; i++) work(view->data), visit(view->data);
}

static void *answer(void *) {
    sem_wait(asked);
    visit(kept);
    sem_post(answered);
    return nullptr;
}

void serve(View *view, sem_t *ask, sem_t *done) {
    kept = view->data, asked = ask, answered = done;
    pthread_t thread;
    pthread_create(&thread, nullptr, answer, nullptr);
}

long visit_numbered(const Numbered *numbered) { return visit((int *) numbered->address); }
long visit_view_at(long view) { return visit(((View *) view)->data); }
long visit_number(long a) { return visit((int *) a); }
long visit_bytes(unsigned char *view) { return visit(((View *) view)->data); }

static void *answer_atomics(void *given) {
    Mailbox *box = (Mailbox *) given;
    for (int turn = 1; turn < 4; turn += 2) {
        while (__atomic_load_n(&box->state, __ATOMIC_ACQUIRE) != turn) usleep(1000);
        visit(box->data);
        __atomic_store_n(&box->state, turn + 1, __ATOMIC_RELEASE);
    }
    return nullptr;
}

void serve_atomics(Mailbox *box) {
    pthread_t thread;
    pthread_create(&thread, nullptr, answer_atomics, box);
}

static int ends[2];

static void *answer_pipes(void *view) {
    for (char byte; read(ends[0], &byte, 1) == 1; write(ends[1], &byte, 1)) visit(((View *) view)->data);
    return nullptr;
}

void serve_pipes(View *view, int ask, int done) {
    ends[0] = ask, ends[1] = done;
    pthread_t thread;
    pthread_create(&thread, nullptr, answer_pipes, view);
}

void show_at_end(View *view) { last = view->data; }

__attribute__((destructor)) static void end() {
    if (last) printf("end %d\n", last[9]);
}
