// The callee is a launch argument, so the kernel is specialised for it.
// prints: 332833500 999000
#include <stdio.h>

static long square(long x) { return x * x; }
static long twice(long x) { return 2 * x; }

static long total(long (*f)(long), int n) {
    long sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < n; i++) sum += f(i);
    return sum;
}

int main(void) {
    long squares = total(square, 1000);
    printf("%ld %ld\n", squares, total(twice, 1000));
}
// test: parallel 11
