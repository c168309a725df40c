// A private scalar that its loop never sets has the value from outside.
#include <stdio.h>

#define AT(k, j) ((k) * 8 + (j))

static int product(int x, int y) { return x * y; }
static void fill(int *pair, int value) { pair[0] = pair[1] = value; }
static int add(const int *pair) { return pair[0] + pair[1]; }

int main(void) {
    int a[64], pair[2], j, k, n = 8;
    double scale = 2.5;

#pragma acc kernels loop independent
    for (k = 0; k < 8; k++)
#pragma acc loop independent private(j, k)
        for (j = 0; j < 8; j++) a[AT(k, j)] = product(k, j);
    printf("%d\n", a[63]);

    for (k = 0; k < 8; k++) {
#pragma acc parallel loop private(j, k, n, scale)
        for (j = 0; j < n; j++) a[AT(k, j)] = scale * k + j;
    }
    printf("%d\n", a[55]);

#pragma acc parallel loop default(none) copyout(a) private(pair)
    for (j = 0; j < 64; j++) {
        fill(pair, j);
        a[j] = add(pair);
    }
    printf("%d\n", a[63]);
}
