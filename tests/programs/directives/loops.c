// The clauses of loops and compute constructs, and the statements that they may hold.
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 6, COLUMNS = 10, DEPTH = 2 };
static int grid[ROWS][COLUMNS];

static void show(const char *label) {
    long sum = 0;
    for (int j = 0; j < ROWS; j++)
        for (int i = 0; i < COLUMNS; i++) sum += (long) grid[j][i] * (j + 2 * i + 1);
    printf("%s %ld\n", label, sum);
}

#pragma acc routine vector
static void fill_row(int *row, int value) {
#pragma acc loop vector
    for (int i = 0; i < COLUMNS; i++) row[i] = value + i;
}

static void shapes(void) {
    int i = -1, j = -1;
#pragma acc parallel num_gangs(3) num_workers(2) vector_length(32) copy(grid)
#pragma acc loop gang(static: *)
    for (j = 0; j < ROWS; j++)
#pragma acc loop worker, vector
        for (i = 0; i < COLUMNS; i++) grid[j][i] = j + i;
    show("levels");
    printf("counters %d %d\n", j, i);

#pragma acc kernels loop independent collapse(DEPTH) copy(grid)
    for (j = ROWS - 1; j >= 0; --j) {
        for (i = 0; i < COLUMNS; i += 2) grid[j][i] *= 3;
    }
    show("collapse");

    int offset;
#pragma acc parallel loop collapse(force: 2) private(offset) copy(grid)
    for (j = 0; j < ROWS; j++) {
        offset = j * j;
        for (i = 0; i < COLUMNS; i++) grid[j][i] += offset;
    }
    show("force");

#pragma acc parallel loop tile(4, *) device_type(nvidia) vector_length(64) device_type(*) num_gangs(2)
    for (j = 0; j < ROWS; j++)
        for (i = 0; i < COLUMNS; i++) grid[j][i] -= i;
    show("tile");

#pragma acc parallel num_gangs(2, 3) copy(grid)
    {
#pragma acc loop gang(dim: 2)
        for (j = 0; j < ROWS; j++)
#pragma acc loop gang(dim: 1)
            for (i = 0; i < COLUMNS; i++) grid[j][i] += 1;
    }
    show("dim");

#pragma acc parallel num_gangs[0](ROWS / 8) num_gangs[1](2) copy(grid)
#pragma acc loop gang[1] worker[1]
    for (j = 0; j < ROWS; j++) grid[j][0] += 1;
    show("numbered");

#pragma acc parallel loop gang copy(grid)
    for (j = 0; j < ROWS; j++) fill_row(grid[j], j);
    show("routine");
}

static void privates(int n) {
    int window[3], scale = 2, *buffer = malloc(n * sizeof *buffer), start[2] = {5, 7};
#pragma acc parallel loop private(window, buffer[0:4]) firstprivate(scale, start) copy(grid)
    for (int j = 0; j < ROWS; j++) {
#pragma acc cache(readonly: grid[j][0:3])
#pragma unroll
#pragma acc loop seq
        for (int k = 0; k < 3; k++) buffer[k] = window[k] = grid[j][k] * scale;
        grid[j][9] = window[0] + buffer[2] + start[j % 2];
    }
    show("private");

#pragma acc serial firstprivate(start) private(window) copy(grid)
    {
        window[0] = start[0] = 40;
        grid[0][0] = window[0] + start[1];
    }
    printf("firstprivate %d %d\n", start[0], grid[0][0]);
    free(buffer);
}

static void statements(void) {
    int j = 1;
#pragma acc serial loop copy(grid)
    for (j = j + 1; j < ROWS; j++) grid[j][0] = j;
#pragma acc parallel loop auto copy(grid)
    for (int j = 0; j < ROWS; j++)
        if (j == 1)
            continue;
        else if (j == 2)
            do grid[j][1]++;
            while (grid[j][1] < 9);
        else
            switch (j) {
            case 3: goto done;
            default: grid[j][2] = __func__[0];
            done:;
            }
    show("statements");
}

int main(void) {
    shapes();
    privates(4);
    statements();
    return 0;
}
// test: warning 59: 'num_gangs[...]' is not OpenACC
// test: warning 60: 'gang[...]' is not OpenACC
