// A scalar that kernels sets is copied out wherever something may still read it, and only there.
// test: parallel 18 22 29 37 43 49 56 62
// test: note 38: kept is firstprivate here, so the code that reads it later does not see
#include <stdio.h>
enum { N = 50 };
static double a[N], b[N];

static double peek(const double *p) { return *p; }

int main(int argc, char **argv) {
    (void)argv;
    int i, step;
    double unused, direct, passed = 0, next = 0, kept = 0, chosen = 0, around = 0, hidden = 0;
    double *alias = &hidden;
    for (i = 0; i < N; i++) a[i] = i;

#pragma acc kernels
    for (i = 0; i < N; i++) unused = 2 * a[i], b[i] = unused * unused;
    printf("%g\n", b[7]);

#pragma acc kernels
    for (i = 0; i < N; i++) direct = a[i], passed = a[i] + 1, hidden = a[i] + 2;
    printf("%g %g %g\n", direct, peek(&passed), *alias);

    // Only another region reads it.
    for (step = 0; step < 2; step++) {
#pragma acc kernels
#pragma acc loop
        for (i = 0; i < N; i++) next = a[i] + step;
    }
#pragma acc parallel loop
    for (i = 0; i < N; i++) b[i] = next;
    printf("%g\n", b[3]);

    // A region in between might have replaced it, and does not.
#pragma acc kernels
    for (i = 0; i < N; i++) kept = 3 * a[i];
#pragma acc parallel loop
    for (i = 0; i < N; i++) kept = a[i], b[i] = kept;
    printf("%g\n", kept);

#pragma acc kernels
    for (i = 0; i < N; i++) chosen = 4 * a[i];
    switch (argc) {
    case 1: printf("%g\n", chosen); // fall through
    case 2: chosen = 0;
    }
#pragma acc kernels
    for (i = 0; i < N; i++) chosen = a[i], b[i] = chosen;

    // It is read further up, in the next round.
    for (step = 0; step < 3; step++) {
        printf("%g ", around);
#pragma acc kernels
#pragma acc loop independent
        for (i = 0; i < N; i++) around = a[i] * (step + 1);
    }

    // The counter of a loop without a directive is a scalar like any other.
#pragma acc kernels
    {
        for (i = 0; i < N; i++) b[i] = 0;
    }
    printf("%d\n", i);
}
