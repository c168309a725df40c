/* steps.bc is what accrun 0.1.0 compiled of this. It stands for the files that users keep: never make it again. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 14 };
int global[N];

int main(void) {
    int *plain = calloc(N, sizeof *plain), *copied = calloc(N, sizeof *copied);
    for (int step = 0; step < 4; step++) {
#pragma acc parallel loop copy(copied[0:N])
        for (int i = 0; i < N; i++) copied[i] += 1, plain[i] += 2, global[i] += 3;
        printf("%d %d %d\n", copied[9], plain[9], global[9]);
        copied[9] *= 2, plain[9] *= 2, global[9] *= 2;
    }
}
