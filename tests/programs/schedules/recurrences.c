// Recurrences along each dimension, whose steps run in batches with their loads first.
#include <stdio.h>
enum { SIZE = 72 * 72 * 72 };
static double u[SIZE], d[SIZE], c[SIZE];

#define SOLVER(name, APART, STEP, NEXT)                                                          \
    static void name(int lines, int n, int step, double *factor) {                               \
        _Pragma("acc parallel loop collapse(2) copy(factor[:SIZE])") for (int p = 0; p < lines; p++) \
            for (int q = 0; q < lines; q++) {                                                    \
                int first = p * (APART) + q * (NEXT);                                            \
                for (int i = 1; i < n; i++) {                                                    \
                    factor[first + i * (STEP)] = d[first + i * (STEP)] - factor[first + (i - 1) * (STEP)]; \
                    u[first + i * (STEP)] += factor[first + i * (STEP)] - u[first + (i - 1) * (STEP)];     \
                }                                                                                \
                for (int i = n - 2; i >= 0; i--) u[first + i * (STEP)] -= u[first + (i + 1) * (STEP)];     \
            }                                                                                    \
        show();                                                                                  \
    }

static void show(void) {
    double sum = 0;
    for (int i = 0; i < SIZE; i++) sum += (u[i] + c[i] + d[i]) * (1 + i % 7), u[i] = i * 7 % 13, d[i] = c[i] = i % 17 % 5;
    printf("%.0f\n", sum);
}

SOLVER(along_x, n * n, 1, n)
SOLVER(along_y, n * n, n, 1)
SOLVER(along_z, n, n * n, 1)
SOLVER(strided, lines, step, 1)
SOLVER(aliased, n * n, 1, n)

int main(void) {
    show();
    for (int n = 72; n > 0; n -= 35) along_x(n, n, 0, c), along_y(n, n, 0, c), along_z(n, n, 0, c);
    strided(40, 50, 1600, c), strided(40, 19, 1601, c), strided(40, 9, 0, c);
    aliased(48, 48, 0, d);
}
