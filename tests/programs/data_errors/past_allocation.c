// test(separate): error 7: past the end of its allocation, which holds v[0:10]
#include <stdlib.h>

int main(void) {
    double *v = calloc(10, sizeof *v);
    long n = 1L << 34;
#pragma acc serial copyin(v[0:n])
    v[0] = 1;
}
