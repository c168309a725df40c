// The region reads a local scalar and stores its result through a pointer to that same scalar. The store must reach the host.
#include <stdio.h>

int main(void) {
    int count = 21;
    int *result = &count;
#pragma acc serial copy(result[0:1])
    *result = 2 * count;
    printf("%d\n", count);
}
