// Each function has one fault that --check finds. The last stops the run.
// test: options --check
// test: devices multicore opencl cuda tornado
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 1000
static volatile double sink;

static void uninitialised_on_device(double *a, double *b) {
#pragma acc parallel loop create(a[0:N]) copyout(b[0:N])
    for (int i = 0; i < N; i++) b[i] = a[i] + 1;
} // test: error 13: the device reads `a[0]`, which is uninitialised there

static void uninitialised_on_host(double *a) {
#pragma acc parallel loop copyout(a[0:N])
    for (int i = 1; i < N; i++) a[i] = i;
    sink = a[1];
    sink = a[0];
} // test: error 20: the host reads `a[0]`, which is uninitialised: line 17 copied it back

static void stale_on_host(double *a, double *b) {
#pragma acc data copy(a[0:N])
    {
#pragma acc kernels
        for (int i = 0; i < N; i++) a[i] = -i;
#pragma acc update self(a[0:7])
        for (int i = 0; i < N; i++) sink = a[i];
        memcpy(b, a, N * sizeof *a);
    }
} // test: error 29: the host reads `a[7]`, but its copy is stale: the device changed it at line 27
// test: error 30: stale

static void never_copied_back(double *a) {
#pragma acc parallel loop copyin(a[0:N])
    for (int i = 0; i < N; i++) a[i] = 5;
    sink = a[3];
} // test: error 38: it was never copied back

static void scalar_reset_on_host(double *a) {
    double sum = 0;
#pragma acc data copy(sum) copyin(a[0:N])
    for (int step = 0; step < 2; step++) {
        sum = 0;
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < N; i++) sum += a[i];
    }
} // test: error 47: the device reads `sum`, but its copy is stale

static void two_queues(double *a, double *b) {
#pragma acc data copy(a[0:N], b[0:N])
    {
#pragma acc parallel loop async(1)
        for (int i = 0; i < N; i++) a[i] = 2 * i;
#pragma acc parallel loop async(2)
        for (int i = 0; i < N; i++) b[i] = a[i];
#pragma acc update self(b[0:N]) async(2)
#pragma acc wait(1)
        sink = b[1];
#pragma acc wait
    }
} // test: error 56: this reads `a` while queue 1, from line 54, has not been waited for; add `wait(1)`
// test: error 60: this reads `b` on the host while queue 2, from line 58

static void outside_through_an_index(double *a) {
    int at[N];
    for (int i = 0; i < N; i++) at[i] = i + 1;
#pragma acc parallel loop copy(a[0:N]) copyin(at)
    for (int i = 0; i < N; i++) a[at[i]] = i;
} // test: error 70: a[1000] is written here, but only a[0:1000] is on the device
// test: note 69: this access needs a[0:1001]

int main(void) {
    double *a = calloc(2 * N, sizeof *a), *b = calloc(N, sizeof *b);
    uninitialised_on_device(a, b);
    uninitialised_on_host(a);
    stale_on_host(a, b);
    never_copied_back(a);
    scalar_reset_on_host(a);
    two_queues(a, b);
    outside_through_an_index(a);
    puts("not reached");
}
