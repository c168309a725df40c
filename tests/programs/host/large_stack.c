// A gigabyte of local array, and recursion as deep as a native stack takes.
// test: devices host
#include <stdio.h>

__attribute__((noinline)) static int depth(volatile int *above, int n) {
    volatile int here = *above + 1;
    return n == 0 ? *above : depth(&here, n - 1) + here - *above - 1;
}

int main(int argc, char **argv) {
    int n = argc << 27, zero = 0;
    volatile double a[n];
    a[0] = 3, a[n - 1] = 4;
    printf("%g %d\n", a[0] + a[n - 1], depth(&zero, 50000));
}
