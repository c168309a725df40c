#include <pthread.h>
#include <unistd.h>

#include "data.h"
#include "native.h"

int main() {
    // Until the library may have learnt other pointers, only its arguments are given back.
    int *a = fresh();
    show("argument", a, visit(a));
    keep(a = fresh());
    advance(a);
    show("kept", a, visit_kept());
    a = fresh();
    show("acc", a, acc_visit(a));
    Handle handle = {(uintptr_t) (a = fresh())};
    show("handle", a, visit_handle(&handle));

    View view = {a = fresh()};
    show("mtx", a, mtx_visit(&view));
    show("mbuf", a, mbuf_visit(&view));
    show("operator", a, -view);
    keep_view(&view);
    advance(a);
    show("module", a, __solver_MOD_visit());
    repeat(advance, &view);
    show("callback", a, 0);

    int *rows[2] = {fresh(), fresh()};
    advance(rows[0]);
    qsort(rows, 2, sizeof *rows, by_first);
    printf("sorted %d %d\n", *rows[0], *rows[1]);

    pthread_t thread;
    pthread_create(&thread, nullptr, visit_in_thread, a = fresh());
    pthread_join(thread, nullptr);
    show("thread", a, 0);

    static sem_t asked, answered;
    sem_init(&asked, 0, 0), sem_init(&answered, 0, 0);
    view.data = a = fresh();
    serve(&view, &asked, &answered);
    advance(a);
    sem_post(&asked), sem_wait(&answered);
    show("served", a, 0);

    static Mailbox box;
    serve_atomics(&box);
    box.data = a = fresh();
    __atomic_store_n(&box.state, 1, __ATOMIC_RELEASE);
    while (__atomic_load_n(&box.state, __ATOMIC_ACQUIRE) != 2) {}
    show("atomic", a, 0);
    *(volatile int *) &box.state = 3;
    while (*(volatile int *) &box.state != 4) {}
    show("volatile", a, 0);

    int down[2], up[2];
    char byte = 0;
    pipe(down), pipe(up);
    serve_pipes(&view, down[0], up[1]);
    view.data = a = fresh();
    write(down[1], &byte, 1), read(up[0], &byte, 1);
    show("pipe", a, 0);
    FILE *ask = fdopen(down[1], "w"), *answer = fdopen(up[0], "r");
    advance(a);
    fputc(0, ask), fflush(ask), fgetc(answer);
    show("stream", a, 0);

    show_at_end(&view);
    advance(a);
}
