// Only the even rows exist yet, and the other pointers still hold a placeholder. The loop skips those and runs in parallel.
// test(separate): warning 0: other compilers need
// test: parallel 17
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 1000, COLUMNS = 2000 };

int main(void) {
    double **m = malloc(ROWS * sizeof *m), *placeholder = calloc(COLUMNS, sizeof *placeholder);
    int ready[ROWS];
    for (int i = 0; i < ROWS; i++) {
        ready[i] = i % 2 == 0;
        m[i] = ready[i] ? calloc(COLUMNS, sizeof **m) : placeholder;
    }
#pragma acc kernels
    for (int i = 0; i < ROWS; i++)
        if (ready[i])
            for (int j = 0; j < COLUMNS; j++) m[i][j] = i + j;
    printf("%g %g\n", m[0][0], m[ROWS - 2][COLUMNS - 1]);
}
