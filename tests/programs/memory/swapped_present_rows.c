/* A region swaps the pointers of a table that has no clause, while their rows are present. The host gets its own pointers back. */
// test(separate): warning 0: other compilers need
#include <stdio.h>
#include <stdlib.h>

static void swap(int **rows, int a, int b) {
#pragma acc serial
    {
        int *row = rows[a];
        rows[a] = rows[b];
        rows[b] = row;
        rows[a][0] += 1;
    }
}

int main(void) {
    int **rows = malloc(2 * sizeof *rows), *first = calloc(8, sizeof *first), *second = calloc(8, sizeof *second);
    rows[0] = first, rows[1] = second;
#pragma acc data copy(first[0:8], second[0:8])
    for (int step = 0; step < 3; step++) {
        swap(rows, 0, 1);
        printf("%d %d\n", rows[step % 2] == second, rows[1 - step % 2] == first);
    }
    #pragma acc serial copy(first[0:8])
    rows[0] = first + 1;
    printf("%d %d %d\n", first[0], second[0], rows[0] == first + 1);
}
