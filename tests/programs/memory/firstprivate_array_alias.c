// The firstprivate array is a snapshot, and p points to the original, so the region reverses the original.
#include <stdio.h>

int main(void) {
    int a[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    int *p = a;
#pragma acc parallel loop firstprivate(a) copy(p[0:8])
    for (int i = 0; i < 8; i++) p[i] = a[7 - i];
    for (int i = 0; i < 8; i++) printf(i ? " %d" : "%d", a[i]);
    printf("\n");
}
