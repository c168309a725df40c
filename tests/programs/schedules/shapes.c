/* One region for each of the other schedules, at uneven sizes, and a loop that must stay in order. */
// test: parallel 18 19 23 30 37
// test: sequential 46
// test(opencl,cuda,tornado,multicore): warning 46: `bins`
#include <math.h>
#include <stdio.h>

enum { ROWS = 131, COLUMNS = 259, N = ROWS * COLUMNS, BINS = 37, BODIES = 9001 };

static float a[N], turned[N], pull[BODIES];
static int bins[BINS], sums[ROWS];

int main(void) {
    for (int i = 0; i < N; i++) a[i] = i * 31 % 257;
#pragma acc data copyin(a) copy(bins) copyout(turned, sums, pull)
    {
#pragma acc kernels
        for (int j = 0; j < ROWS; j++)
            for (int i = 0; i < COLUMNS; i++) turned[i * ROWS + j] = a[j * COLUMNS + i] + j;

        int *counts = bins;
#pragma acc parallel loop
        for (int i = 0; i < N; i++) {
#pragma acc atomic update
            counts[(int)a[i] % BINS]++;
        }

        /* Rows of different lengths. */
#pragma acc kernels
        for (int j = 0; j < ROWS; j++) {
            int sum = 0;
            for (int e = j * COLUMNS; e < j * COLUMNS + (int)a[j]; e++) sum += (int)turned[e];
            sums[j] = sum;
        }

#pragma acc kernels
        for (int i = 0; i < BODIES; i++) {
            float most = 0;
            for (int j = 0; j < 67; j++) {
                float distance = a[j] - a[i] * 0.375f;
                most = fmaxf(most, 1.0f / sqrtf(fabsf(roundf(distance)) + 2));
            }
            pull[i] = most;
        }
#pragma acc kernels
        for (int i = 1; i < BINS; i++) bins[i] += bins[i - 1];
    }
    double checks[4] = {0};
    for (int i = 0; i < N; i++) checks[0] += turned[i] * (i % 7);
    for (int i = 0; i < BINS; i++) checks[1] += bins[i] * (i % 7);
    for (int i = 0; i < ROWS; i++) checks[2] += sums[i] * (i % 7);
    for (int i = 0; i < BODIES; i++) checks[3] += pull[i] * (double)(i % 7);
    printf("%.0f %.0f %.0f %.6f\n", checks[0], checks[1], checks[2], checks[3]);
}
