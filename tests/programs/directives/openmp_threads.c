// An OpenMP loop knows its team, and may hold any code. LLVM's default lock would crawl where threads outnumber cores.
// test: devices multicore opencl
// test: env ACC_NUM_CORES=2 OMP_NUM_THREADS=3 KMP_LOCK_KIND=futex
// test(sulong): parallel 25 44 50

#include <omp.h>
#include <stdio.h>

enum { N = 3000, MOST = 8 };
static int counted;

static void count(void) {
#pragma omp critical
    counted++;
}

static int me(void) { return omp_get_thread_num(); }

static void share(void) {
    static int seen[N];
    long partial[MOST] = {0}, total = 0;
    int team = 0, used = 0, tid, inside = 1;
    // Each thread adds to an element of its own, so a number that two threads had at once would lose some of the sum.
#pragma omp parallel for private(tid) reduction(&& : inside) schedule(static)
    for (int i = 0; i < N; i++) {
        partial[omp_get_thread_num()] += i;
        seen[i] = tid = me();
        inside = inside && omp_in_parallel();
        team = omp_get_num_threads();
    }
    for (int t = 0; t < MOST; t++) total += partial[t], used += partial[t] > 0;
    printf("%d of %d, %d used, last %d, sum %ld, %d %d\n", team, omp_get_max_threads(), used, seen[N - 1], total, inside,
           omp_in_parallel());
}

int main(void) {
    share();
    omp_set_num_threads(5);
    share();

    int highest = 0, threads = 4;
    char text[12][4];
#pragma omp parallel for num_threads(threads) reduction(max : highest) collapse(2)
    for (int j = 0; j < 40; j++)
        for (int i = 0; i < 40; i++)
            if (me() > highest) highest = me();
    printf("%d\n", highest);

#pragma omp parallel for
    for (int i = 0; i < 100 * N; i++) count();
#pragma omp parallel for
    for (int i = 0; i < 12; i++) snprintf(text[i], sizeof text[i], "%d", i * i);
    printf("%d %s\n", counted, text[11]);

    // A team and a region share a local scalar.
    int length = 8, ones[8];
#pragma omp parallel num_threads(2)
    if (me() == 0) ones[0] = length;
#pragma acc parallel loop
    for (int i = 1; i < length; i++) ones[i] = 1;
    printf("%d %d\n", ones[0], ones[7]);
}
