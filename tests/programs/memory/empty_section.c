// The second call maps a section of no elements and its loop has no iterations, so `present` has nothing to miss.
//
// test: parallel 10
#include <stdio.h>
#include <stdlib.h>
static void inject(float *grid, void *raw, int count, int dims) {
    float (*restrict at)[dims] = raw;
#pragma acc enter data copyin(at[0:count][0:dims])
#pragma acc parallel loop collapse(2) present(at) copy(grid[0:100])
    for (int p = 0; p <= count - 1; p++)
        for (int r = -1; r <= 1; r++) {
            int cell = (int)at[p][0] + r;
#pragma acc atomic update
            grid[cell] += at[p][1];
        }
#pragma acc exit data delete(at[0:count][0:dims])
}
int main(void) {
    static float grid[100];
    float some[2][3] = {{5, 1, 0}, {6, 2, 0}};
    inject(grid, some, 2, 3);
    inject(grid, malloc(1), 0, 3);
    printf("%g %g\n", grid[5], grid[7]);
}
