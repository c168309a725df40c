#include <pthread.h>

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

    show_at_end(&view);
    advance(a);
}
