// Under this flag a subscript in a clause is a length, even where the element exists.
// test: options -gpu=implicitsections
#include <stdio.h>

int main(void) {
    static double a[101], b[4][3];
    int n = 100;
#pragma acc data copyin(a[0:n + 1]) copyout(b[4][3])
    {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) a[i] = i % 4 + 1;
#pragma acc parallel loop
        for (int i = 0; i < 4; i++) b[i][0] = i + 1;
#pragma acc update self(a[n])
        printf("%g %g ", a[0], a[n - 1]);
    }
    printf("%g\n", b[3][0]);
}
