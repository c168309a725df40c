// Gigabytes of local arrays, and recursion as deep as a native stack takes.
// test: devices host
// test(native): skip
#include <stdio.h>

__attribute__((noinline)) static int depth(volatile int *above, int n) {
    volatile int here = *above + 1;
    return n == 0 ? *above : depth(&here, n - 1) + here - *above - 1;
}

__attribute__((noinline)) static int ends(long last) {
    volatile char huge[(5L << 29) + 3], after[64];
    huge[0] = 1, huge[last / 2] = 2, huge[last] = 3, after[last % 64] = 4;
    return huge[0] + huge[last / 2] + huge[last] + after[last % 64];
}

int main(int argc, char **argv) {
    int n = argc << 27, zero = 0;
    volatile double a[n];
    a[0] = 3, a[n - 1] = 4;
    printf("%g %d\n", a[0] + a[n - 1], depth(&zero, 50000));
    long sum = 0;
    for (int i = 0; i < 100000; i++) sum += ends((5L << 29) + 1 + argc);
    printf("%ld\n", sum);
}
