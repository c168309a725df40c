// Arrays in create(zero:) and copyout(zero:) start as zeros in the region, on every device.
#include <stdio.h>

int main(void) {
    int scratch[100], out[100];
    for (int i = 0; i < 100; i++) scratch[i] = out[i] = 500;
#pragma acc parallel loop create(zero: scratch) copyout(zero: out)
    for (int i = 0; i < 100; i++) {
        scratch[i] += i;
        out[i] += scratch[i] + 1;
    }
    printf("%d %d\n", out[0], out[99]);
}
