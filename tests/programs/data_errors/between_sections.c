// A loop runs from one section of an array into another, across elements that are in neither.
// test(separate): error 10: is written here, but only a[0:64] is on the device
#include <stdlib.h>

int main(void) {
    double *a = calloc(192, sizeof *a);
#pragma acc enter data copyin(a[0:64])
#pragma acc enter data copyin(a[128:64])
#pragma acc parallel loop
    for (int i = 0; i < 192; i++) a[i] = i;
}
