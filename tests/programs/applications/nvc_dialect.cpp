// What programs for nvc, PGI and GCC write beyond the specification, with the flags of their Makefiles.
// test: options -restrict -O3 -mp -Msafeptr -Minline=levels:20 -mcmodel=medium -isystem . -Wall
// test: warning 26: 'data update' is not OpenACC
// test: note 0: reads the subscript as PGI did
// test: parallel 20 36 52
#include <accel.h>
#include <accelmath.h>
#include <cstdio>
#include <cstdlib>

struct Gas {
    static double gamma;
#pragma acc declare create(gamma)
    double *density;
};
double Gas::gamma = 1.4;

static void fill(double *restrict a, int n) {
#pragma acc parallel loop present(a[n])
    for (int i = 0; i < n; i++) a[i] = Gas::gamma * sqrt(i * i);
}

static double lengths(int n) {
    Gas gas{(double *) calloc(n, sizeof(double))};
    Gas::gamma = 2;
#pragma acc data update device(Gas::gamma)
#pragma acc enter data create(gas.density[n])
    fill(gas.density, n);
#pragma acc exit data copyout(gas.density[n])
    return gas.density[n - 1];
}

static void rows(void *data, int n) {
    float (*__restrict u)[n][n + 1] __attribute__((aligned(16))) = (float (*)[n][n + 1]) data;
#pragma acc parallel loop collapse(2) copyout(u[0:1][0:n][0:n + 1])
    for (int x = 0; x < n; x++)
        for (int y = 0; y <= n; y++) u[0][x][y] = x * 100 + y;
}

int main() {
    static float grid[20][21];
    static int most[100];
    rows(grid, 20);
    double cells[4] = {1, 2, 3, 4};
#pragma acc data copy(cells)
    {
        cells[0] = cells[2] = 9;
#pragma acc update device(cells[2])
#pragma acc update self(cells[2])
    }
#pragma acc parallel loop copyout(most)
    for (int i = 0; i < 100; i++) {
        int *counts = (int *) calloc(4, sizeof *counts);
        for (int k = 0; k < 9; k++) counts[(i + k) % 4]++;
        if ((most[i] = counts[i % 4]) != 3 || i == 17) fprintf(stderr, "iteration %d has %d\n", i, most[i]);
        free(counts);
    }
    printf("%g %g %g %d\n", lengths(50), grid[19][20], cells[2], most[99]);
}
// test: stderr iteration 17 has 3
