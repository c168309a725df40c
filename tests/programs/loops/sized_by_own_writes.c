// The loop changes an array's size through an alias, so what was measured before it is too small.
// test: devices opencl multicore
// test: error 9: the size of the local array `ramp` depends on data that this loop changes
#include <stdio.h>

static int lengths[100], result[100];
static void ramps(int *written, const int *read) {
#pragma acc parallel loop copy(written[0:100], result) present(read[0:100])
    for (int row = 0; row < 100; row++) {
        written[row] = row + 1;
        int n = read[row];
        int ramp[n];
        for (int k = 0; k < n; k++) ramp[k] = k;
        result[row] = ramp[n / 2];
    }
}

int main(void) {
#pragma acc data copy(lengths)
    ramps(lengths, lengths);
    printf("%d\n", result[99]);
}
