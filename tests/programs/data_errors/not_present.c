// test(separate): error 7: v[0:10] is not present on the device
#include <stdlib.h>

int main(void) {
    int *v = calloc(10, sizeof *v);

#pragma acc parallel loop present(v[0:10])
    for (int i = 0; i < 10; i++) v[i] = i;
}
