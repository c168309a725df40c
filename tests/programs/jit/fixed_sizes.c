// A first run compiles the first region before it is reached, since its sizes are all in the source.
#include <stdio.h>
enum { N = 1000 };
static int a[N];

int main(void) {
#pragma acc parallel loop copyout(a)
    for (int i = 0; i < N; i++) a[i] = 3 * i;
    printf("%d\n", a[N - 1]);
}
