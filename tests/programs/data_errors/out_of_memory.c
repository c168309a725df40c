// test(separate): error 6: out of device memory: v[0:1099511627776] needs 8.0 TiB
#include <stdlib.h>

int main(void) {
    double *v = malloc(sizeof *v);
#pragma acc enter data create(v[0:1L << 40])
}
