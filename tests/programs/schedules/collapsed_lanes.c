// Short vector loops inside a gang's iteration are shared out together, whatever their bounds.
// test(opencl,cuda,tornado): parallel 14 15 16 19 20
#include <stdio.h>
enum { CELLS = 3, SIZE = CELLS * 6 * 5 * 40 };
static int in[SIZE], out[SIZE];

static void sweep(int first, int groups, int moments, long angles) {
    long totals[CELLS];
#pragma acc parallel loop gang copyin(in) copy(out) copyout(totals)
    for (int cell = 0; cell < CELLS; cell++) {
        long total = cell;
        int base = cell * SIZE / CELLS;
#pragma acc loop vector collapse(3)
        for (int g = first; g < groups; g++)
            for (int m = 1; m < moments; m++)
                for (long a = 0; a < angles; a++) out[base + (g * 5 + m) * 40 + a] += in[base + (g * 5 + m) * 40 + a] * m;
        // Each lane reads what others wrote.
#pragma acc loop vector collapse(2) reduction(+:total)
        for (int g = 0; g < groups; g++)
            for (int a = 2; a < angles; a++) total += out[base + (g * 5 + 2) * 40 + angles - 1 - a] * (g + a);
        totals[cell] = total;
    }
    long sum = 0;
    for (int i = 0; i < SIZE; i++) sum += out[i] * (1 + i % 11);
    printf("%ld %ld %ld\n", totals[0], totals[CELLS - 1], sum);
}

int main(void) {
    for (int i = 0; i < SIZE; i++) in[i] = i % 23;
    sweep(0, 6, 5, 40);
    sweep(2, 5, 4, 33);
    sweep(1, 6, 0, 37);
    sweep(7, 6, 5, 1);
}
