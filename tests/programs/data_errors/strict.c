// test: options --strict
// test(separate): error 7: copy(v[0:10])
#include <stdlib.h>

int main(void) {
    int *v = calloc(10, sizeof *v);
#pragma acc parallel loop
    for (int i = 0; i < 10; i++) v[i] = i;
}
