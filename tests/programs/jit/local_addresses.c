// One kernel of a region computes an address in a local array, and a later one uses it.
// test: devices opencl multicore cuda tornado
// test: warning 16: this loop runs in order
// test: parallel 22
#include <stdio.h>

static int out[3][40];

int main(void) {
    int n = 40, rounds = 2;
#pragma acc kernels
    for (int step = 0; step < 3; step++) {
        int table[4] = {100 * step, 10, 20, 30};
        int k = 0;
        // The optimiser takes the address of the element from this loop to the next.
        do {
            table[step] += table[3] + k;
            k++;
        } while (k < rounds + out[0][0] % 2);
        rounds = k;
#pragma acc loop independent
        for (int i = 0; i < n; i++) out[step][i] = table[step] + i;
    }
    printf("%d %d %d\n", out[0][1], out[1][2], out[2][39]);
}
