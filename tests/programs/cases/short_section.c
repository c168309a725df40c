// Stops before the launch, without any flag: line 11 reads edge[1000], and line 9 mapped edge[0:1000].
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 1000;
    float *edge = calloc(n + 1, sizeof *edge), *width = calloc(n, sizeof *width);
    for (int i = 0; i <= n; i++) edge[i] = i;
#pragma acc parallel loop copyin(edge[0:n]) copyout(width[0:n])
    for (int i = 0; i < n; i++)
        width[i] = edge[i + 1] - edge[i];
    printf("%g\n", width[n - 1]);
}
// test(separate): error 11: edge[1000] is read here, but only edge[0:1000] is on the device
// test(separate): note 9: did you mean edge[0:1001]?
