// Sections that do not start at 0, have no length, are empty, or have gaps.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *p = calloc(100, sizeof *p), *none = NULL, tail[10] = {0}, grid[4][4] = {0}, order[5] = {4, 0, 3, 1, 2};
#pragma acc parallel loop copy(p[90:5], none[0:0], tail[5:]) copyin(order)
    for (int i = 0; i < 5; i++) {
        p[90 + order[i]] = i + 1;
        tail[5 + i] = none ? none[i] : 7;
    }
    printf("%d %d %d %d\n", p[90], p[94], tail[4], tail[9]);
#pragma acc data create(grid)
    {
#pragma acc parallel loop collapse(2)
        for (int j = 0; j < 4; j++)
            for (int i = 0; i < 4; i++) grid[j][i] = 10 * j + i;
#pragma acc update self(grid[1:2][1:2])
    }
    printf("%d %d %d\n", grid[1][1], grid[1][3], grid[2][2]);
}
