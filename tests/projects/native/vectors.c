/* Loops that the optimiser turns into masked and gathered accesses see what the device has left. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 16 };

static void advance(double *cells) {
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copy(cells[0:N])
        for (int i = 0; i < N; i++) cells[i] = (long) (cells[i] * 3 + i) % 1009;
    }
}

static __attribute__((noinline)) void gather(double *restrict to, const double *restrict from, const int *restrict order) {
    for (int i = 0; i < N; i++) to[i] = from[order[i]] * 2;
}

static __attribute__((noinline)) void choose(double *restrict to, const double *restrict from, const int *restrict order) {
    for (int i = 0; i < N; i++)
        if (order[i] & 4) to[i] = from[i] + 1;
}

static double sum(const double *cells) {
    double total = 0;
    for (int i = N; i-- > 0;) total += cells[i] * (i % 5);
    return total;
}

int main(int argc, char **argv) {
    double *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b);
    int *order = malloc(N * sizeof *order);
    for (int i = 0; i < N; i++) order[i] = i * 4099 % N;
    advance(a), gather(b, a, order), advance(b), advance(a), choose(a, b, order), advance(a);
    printf("%.0f %.0f\n", sum(a), sum(b));
    fflush(stdout);
    int past = order[N + argc - 2];
    free(a), free(b), free(order);
    return past < 0;
}
