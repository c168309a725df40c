// Private arrays in registers, in a workspace that neighbouring threads interleave, and in the memory of a gang's group.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { SIZE = 90000 };
static float in[SIZE], out[SIZE];

static void show(void) {
    double sum = 0;
    for (int i = 0; i < SIZE; i++) sum += out[i] * (1 + i % 7);
    printf("%.0f\n", sum);
}

static void columns(int n, int levels) {
    float *flux = malloc(levels * sizeof *flux);
#pragma acc parallel loop private(flux[0 : levels])
    for (int c = 0; c < n; c++) {
        struct { double sum; char mark; short count; } mixed[levels];
        float down = 0, *last = flux + levels - 1;
        for (int k = 0; k < levels; k++) {
            flux[k] = down += in[k * n + c];
            mixed[k].sum = k, mixed[k].mark = c % 5, mixed[k].count = k + c;
        }
        for (int k = 0; k < levels; k++) out[k * n + c] = last[-k] + mixed[levels - 1 - k].sum + mixed[k].mark * mixed[k / 2].count;
    }
    free(flux);
    show();
}

#define MIRROR(name)                                                                           \
    static void name(int rows, int n) {                                                        \
        float *row = malloc(n * sizeof *row);                                                  \
        _Pragma("acc parallel loop gang private(row[0:n])") for (int r = 0; r < rows; r++) {   \
            float ends[2] = {1, 2};                                                            \
            _Pragma("acc loop vector") for (int i = 0; i < n; i++) {                           \
                row[i] = in[r * n + i] + ends[1];                                              \
                if (i == n - 3) ends[0] = row[i];                                              \
            }                                                                                  \
            _Pragma("acc loop vector") for (int i = 0; i < n; i++)                             \
                out[r * n + i] = row[n - 1 - i] + 2 * row[i] + ends[0];                        \
        }                                                                                      \
        free(row);                                                                             \
        show();                                                                                \
    }

MIRROR(small)
MIRROR(large)

int main(void) {
    for (int i = 0; i < SIZE; i++) in[i] = i * 7 % 13;
    columns(4001, 20), columns(1000, 90), columns(33, 1);
    small(301, 200), small(40, 2048), large(4, 20000);
}
