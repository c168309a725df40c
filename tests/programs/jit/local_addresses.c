// One kernel of a region computes an address in a local array, and a later one uses it.
#include <stdio.h>

int main(void) {
    int n = 40, picks[3] = {2, 0, 3}, out[3][40];
#pragma acc kernels copyin(picks) copyout(out)
    for (int step = 0; step < 3; step++) {
        int table[4], *chosen = table;
#pragma acc loop seq
        for (int k = 0; k < 4; k++) {
            table[k] = 100 * step + 10 * k;
            if (k == picks[step]) chosen = &table[k];
        }
#pragma acc loop independent
        for (int i = 0; i < n; i++) out[step][i] = *chosen + i;
    }
    printf("%d %d %d\n", out[0][1], out[1][2], out[2][39]);
}
