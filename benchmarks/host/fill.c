/* Sets up two grids. Its first round is what a loop in main costs, warm-up included. */
#include <stdlib.h>
#include "rounds.h"

enum { N = 4096 };
static double *a, *b;

static double work(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            a[i * N + j] = i * 0.5 + j;
            b[i * N + j] = (i + j) % 7;
        }
    return a[N * N - 1] + b[N + 5];
}

int main(int argc, char **argv) {
    a = malloc(sizeof(double) * N * N);
    b = malloc(sizeof(double) * N * N);
    return rounds(work, argv);
}
