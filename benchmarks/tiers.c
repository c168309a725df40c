/* What the thresholds of the tiers are derived from. Run it once with every region cold, and once with every region hot:
 *   accrun --hot-launches 1000000000 --hot-work 1000000000 benchmarks/tiers.c
 *   accrun --hot-launches 0 benchmarks/tiers.c
 * Each use of SAXPY is a region of its own. */
#include <stdio.h>
#include <time.h>

enum { SMALL = 16, LARGE = 100000, LAUNCHES = 200 };
static float x[SMALL], y[SMALL], long_x[LARGE], long_y[LARGE];

static double now_ms(void) {
    struct timespec t;
    timespec_get(&t, TIME_UTC);
    return t.tv_sec * 1e3 + t.tv_nsec * 1e-6;
}

#define SAXPY(x, y, n) _Pragma("acc parallel loop") for (int i = 0; i < (n); i++) y[i] += 2 * x[i]

int main(void) {
    double start = now_ms();
    SAXPY(x, y, SMALL);
    double first = now_ms();
    SAXPY(x, y, SMALL - 1);
    SAXPY(x, y, SMALL - 2);
    SAXPY(x, y, SMALL - 3);
    double further = now_ms();
    SAXPY(long_x, long_y, LARGE);
    double large = now_ms(), repeated = 0;
    for (int launch = 0; launch <= LAUNCHES; launch++) {
        if (launch == 1) repeated = now_ms();
        SAXPY(x, y, SMALL - 4);
    }
    printf("first region %.1f ms, each further region %.1f ms, a region of %d iterations %.1f ms, a further launch %.3f ms\n",
           first - start, (further - first) / 3, LARGE, large - further, (now_ms() - repeated) / LAUNCHES);
}
