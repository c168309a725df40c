// A library without checks. Each function reads and writes an array that it has reached in another way.
#include <semaphore.h>
#include <stdint.h>

struct View { int *data; };
struct Handle { uintptr_t address; };
struct Numbered { int count; long address; };
struct Mailbox { int *data; int state; };

long operator-(const View &);

namespace native {
extern long (*visitor)(int *);
}

extern "C" {
long visit(int *);
void keep(int *);
long visit_kept();
long visit_handle(Handle *);
void keep_view(View *);
void *visit_in_thread(void *);
int by_first(const void *, const void *);
void repeat(void (*)(int *), View *);
void serve(View *, sem_t *asked, sem_t *answered);
void show_at_end(View *);
long visit_numbered(const Numbered *);
long visit_view_at(long);
long visit_number(long);
long visit_bytes(unsigned char *);
void serve_atomics(Mailbox *);
void serve_pipes(View *, int asked, int answered);

// These names resemble those of OpenACC, of the C library and of the compiler.
long acc_visit(int *);
long mtx_visit(View *);
long mbuf_visit(View *);
long __solver_MOD_visit();
}
