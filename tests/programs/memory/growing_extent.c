/* A region writes more and more of an array, of which only the later part stays on the device. Its host steps then read both. */
// test(separate): warning 0: other compilers need
#include <stdio.h>
#include <stdlib.h>

enum { STEP = 1000, STEPS = 4 };

int main(void) {
    int *a = calloc(STEP * STEPS + 1, sizeof *a), *b = a + STEP, *c = calloc(STEP, sizeof *c);
    long sum = 0;
#pragma acc kernels
    {
        for (int i = 0; i < 3 * STEP; i++) a[i] = 1;
        for (int k = 1; k < STEPS; k++)
#pragma acc loop independent
            for (int i = 0; i < k * STEP; i++) b[i] += k;
        for (int i = 0; i < b[2 * STEP]; i++) c[i] = 100;
    }
    for (int i = 0; i < STEP * STEPS; i++) sum += a[i];
    printf("%d %d %ld %d %d\n", a[STEP], a[3 * STEP], sum, c[2], c[3]);
}
