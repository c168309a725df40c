/* Sorts numbers with qsort. */
#include "rounds.h"

static int compare(const void *a, const void *b) { return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b); }

static double work(void) {
    enum { N = 200000 };
    double *numbers = malloc(N * sizeof *numbers);
    for (unsigned i = 0, state = 1; i < N; i++) numbers[i] = state = state * 1664525 + 1013904223;
    qsort(numbers, N, sizeof *numbers, compare);
    double median = numbers[N / 2];
    free(numbers);
    return median;
}

int main(int argc, char **argv) { return rounds(work, argv); }
