/* An elimination whose bounds shrink at every launch, so that launches of similar sizes share a kernel. */
// test: parallel 17 18
#include <stdio.h>

enum { N = 70 };

static unsigned a[N * N];

int main(void) {
    for (int i = 0; i < N * N; i++) a[i] = i * 2654435761u >> 7;
    unsigned sum = 0;
#pragma acc data copy(a)
    for (int step = 0; step < 40; step++) {
        /* The number of columns holds for a while, and then changes too. */
        int k = step % 20, columns = step < 25 ? N : N - step % 3;
#pragma acc parallel loop collapse(2) reduction(+:sum)
        for (int i = k + 1; i < N; i++)
            for (int j = k + 1; j < columns; j++) sum += a[i * N + j] -= a[i * N + k] * a[k * N + j] + 1;
    }
    printf("%u %u\n", sum, a[N * N - 1]);
}
