#include "native.h"

#include <pthread.h>
#include <stdio.h>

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

void show_at_end(View *view) { last = view->data; }

__attribute__((destructor)) static void end() {
    if (last) printf("end %d\n", last[9]);
}
