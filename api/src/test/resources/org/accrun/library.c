/* The functions that the tests call. Those of errors name lines of this file. */
#include <assert.h>
#include <openacc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
void axpy(long n, double a, const double *x, double *y) {
#pragma acc parallel loop
    for (long i = 0; i < n; i++) y[i] += a * x[i];
}

void gather(int n, const int *from, const double *x, double *y) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) y[i] = x[from[i]];
}

void shift(int n, const double *x, double *y) {
#pragma acc kernels
    for (int i = 0; i < n; i++) y[i] = x[i] + 1;
}

static double *kept;

void upload(int n, double *x) {
    kept = x;
#pragma acc enter data copyin(x[0:n])
}

void twice(int n, double *x) {
#pragma acc parallel loop present(x[0:n])
    for (int i = 0; i < n; i++) x[i] *= 2;
}

void twice_kept(int n) { twice(n, kept); }

void download(int n, double *x) {
#pragma acc exit data copyout(x[0:n]) async
}

void add(int n, const double *x, double *y) {
#pragma acc parallel loop present(x[0:n]) copy(y[0:n])
    for (int i = 0; i < n; i++) y[i] += x[i];
}

void fail_inside(int n, double *x) {
#pragma acc data copy(x[0:n])
    assert(n < 0);
}

void quit(int status) { exit(status); }
void give_up(void) { abort(); }
int divide(int a, int b) { return a / b; }
bool is_present(int n, double *x) { return acc_is_present(x, n * sizeof *x); }

typedef enum { ONE = 1, TWO } count;
double mix(bool b, int8_t c, uint16_t s, count e, int64_t l, float f) { return b + c + s + e + l + f; }
uint32_t complement(uint32_t x) { return ~x; }
size_t length(const char *text) { return strlen(text); }
double *second(double *x) { return x + 1; }
void negate(int n, bool flags[]) { for (int i = 0; i < n; i++) flags[i] = !flags[i]; }
float corner(const float m[][2]) { return m[1][1]; }
void set_slowly(int *x, int i) { for (volatile int k = 0; k < 2000; k++) x[i] = k + 1; }

int next(void) {
    static int calls;
    return ++calls;
}

struct point { double x, y; };
double by_value(struct point p) { return p.x; }
double by_pointer(const struct point *p) { return p->y; }
int variadic(int n, ...) { return n; }
static int hidden(void) { return 1; }
int uses_hidden(void) { return hidden(); }
void wait_for_all(void) { acc_wait_all(); }

void quit_quickly(int status) { quick_exit(status); }
int recurse(int n) { return recurse(n + 1) / 2 + next(); }
static void *fail(void *unused) { abort(); }

void fail_in_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, fail, NULL);
    pthread_join(thread, NULL);
}

double first(const double *x) {
#pragma acc data copy(x[0:1])
    {}
    return x[0];
}
