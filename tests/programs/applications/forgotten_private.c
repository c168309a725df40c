// A scratch array that lacks `private` is shared by all iterations, so its loop runs in order.
// test: devices opencl multicore cuda tornado
// test: warning 14: an element of `t` (line 15) that another reads (line 16)
// test: warning 20: `private` for scratch space
// test: sequential 14 20
// test: parallel 28 34
#include <stdio.h>

enum { N = 5000 };
static int out[N], length[N], t[8], history[3];

int main(void) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < 8; k++) t[k] = i + k;
        out[i] = t[i * i % 8];
        length[i] = 1 + i % 8;
    }
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < length[i]; k++) t[k] = out[i] * k;
        if (i % 3) out[i] += t[length[i] - 1];
    }
    printf("%d %d\n", out[77], out[N - 1]);

    // With the clause, and where what is read is not what is written, the loop is parallel.
#pragma acc parallel loop private(t)
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < 8; k++) t[k] = i - k;
        out[i] = t[i * i % 8];
    }
    for (int step = 1; step < 3; step++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++) out[i] += history[step - 1], history[step] = step;
    }
    printf("%d %d\n", out[77], out[N - 1]);
}
