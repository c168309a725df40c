// A region that computes with long double keeps all 64 bits, and still sees the device's copies of data.
// test: devices multicore opencl cuda tornado
// test: note 19: computes with long double
// test: fallback 19
#include <stdio.h>

int main(void) {
    static long double x[100];
    static const int weights[4] = {1, 2, 3, 4};
    static double y[100];
    long double sum = 0;
    int changed = 0;
    for (int i = 0; i < 100; i++) x[i] = 1;
#pragma acc data copyin(y, weights)
    {
#pragma acc parallel loop async
        for (int i = 0; i < 100; i++) y[i] = i;

#pragma acc parallel loop copy(x) reduction(+ : sum) async
        for (int i = 0; i < 100; i++) x[i] += 0x1p-60L, sum += y[i]++ * weights[i % 4];

#pragma acc parallel loop reduction(+ : changed) wait
        for (int i = 0; i < 100; i++) changed += y[i] == i + 1;
    }
    for (int i = 0; i < 100; i++) changed += x[i] > 1;
    printf("%d %Lg %g\n", changed, sum, y[9]);
}
