// The first region follows `init` at once, and so would overtake the threads that prepare it.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int n = 5000 * argc;
    long *a = malloc(n * sizeof *a), sum = 0;
#pragma acc init
#pragma acc parallel loop copyout(a[0:n])
    for (int i = 0; i < n; i++) a[i] = 2 * i + 1;
#pragma acc parallel loop copyin(a[0:n]) reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += a[i];
    printf("%ld\n", sum);
}
