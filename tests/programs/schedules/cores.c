// What the cores do in their own way: tiles, copies of counters, shares of whole vectors, and local arrays in vector loops.
// test: devices multicore
// test: env ACC_NUM_CORES=3 ACCRUN_JAVA_OPTIONS=-Daccrun.vectorWarmUp=0 ACCRUN_KERNEL_CC=none
// test: parallel 18 19 20 26 42

#include <stdio.h>

enum { P = 3, R = 77, C = 131, N = 40013, BINS = 19 };
static float a[P][R][C], t[P][C][R], x[N], y[N];

int main(void) {
    for (int p = 0; p < P; p++)
        for (int r = 0; r < R; r++)
            for (int c = 0; c < C; c++) a[p][r][c] = (p * R + r) * C + c + 1;
    int wrong = 0;
    long visits = 0;
#pragma acc parallel loop collapse(3) reduction(+ : visits)
    for (int p = 0; p < P; p++)
        for (int r = 1; r < R; r++)
            for (int c = 2; c < C; c++) t[p][c][r] += a[p][r][c], visits++;
    for (int p = 0; p < P; p++)
        for (int r = 0; r < R; r++)
            for (int c = 0; c < C; c++) wrong += t[p][c][r] != (r >= 1 && c >= 2 ? a[p][r][c] : 0);
    int bins[BINS] = {5}, expected[BINS] = {5}, flags[BINS] = {0}, expected_flags[BINS] = {0};
#pragma acc parallel loop
    for (int i = 3; i < N; i++) {
#pragma acc atomic
        bins[i * i % BINS] += i % 5;
#pragma acc atomic
        flags[i % BINS] |= 1 << i % 1000 / 999 * (i / 2000);
        x[i] = i % 100;
    }
    for (int i = 3; i < N; i++) {
        expected[i * i % BINS] += i % 5;
        expected_flags[i % BINS] |= 1 << i % 1000 / 999 * (i / 2000);
    }
    for (int b = 0; b < BINS; b++) wrong += bins[b] != expected[b] || flags[b] != expected_flags[b];

    // Iterations that ran side by side in a vector would share `powers`.
    int terms = wrong + 2;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        float powers[2] = {x[i], x[i] * x[i]}, sum = 0;
        for (int k = 0; k < terms; k++) sum += powers[k % 2];
        y[i] = sum;
    }
    for (int i = 0; i < N; i++) wrong += y[i] != x[i] + x[i] * x[i];
    printf("%ld visits, %d wrong\n", visits, wrong);
}
