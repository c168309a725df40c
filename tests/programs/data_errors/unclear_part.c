// test: devices opencl cuda tornado
// test: error 13: x points into an allocation of which only y[0:300] is on the device
// test: note 12: mapped here
#include <stdlib.h>

enum { N = 300 };
static int at[N];

int main(void) {
    double *x = calloc(2 * N, sizeof *x), *y = x + N;
    for (int i = 0; i < N; i++) at[i] = i * 7 % N;
#pragma acc parallel loop copy(y[0:N])
    for (int i = 0; i < N; i++) y[i] = x[at[i]];
}
