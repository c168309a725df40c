// x is firstprivate, and p points to the original. A write through p changes the original and leaves the private copy alone.
#include <stdio.h>

int main(void) {
    int x = 1, seen = 0;
    int *p = &x;
#pragma acc serial firstprivate(x) copy(p[0:1], seen)
    {
        p[0] = 7;
        seen = x;
    }
    printf("%d %d\n", x, seen);
}
