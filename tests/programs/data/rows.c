// A section of `double **` maps the table and each row, and leaves the host's pointers as they were.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int rows = 50, columns = 30;
    double **m = malloc(rows * sizeof *m);
    for (int j = 0; j < rows; j++) m[j] = calloc(columns, sizeof **m);
#pragma acc enter data copyin(m[0:rows][0:columns])
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop collapse(2) present(m[0:rows][0:columns])
        for (int j = 0; j < rows; j++)
            for (int i = 0; i < columns; i++) m[j][i] += j * i;
    }
#pragma acc update self(m[2:1][0:columns])
    printf("%g ", m[2][5]);
#pragma acc exit data copyout(m[0:rows][0:columns])
    printf("%g\n", m[49][29]);
}
