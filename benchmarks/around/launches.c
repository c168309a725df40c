/* The cost of synchronous launches 100 to 10,000, of which no two in a row are alike. */
#include "launches.h"

typedef struct { int rows, columns; double *cells, *sums; } Grid;
static double *arrays[COUNT];

static void corner(double *a, int n, int k) {
#pragma acc parallel loop collapse(2)
    for (int i = k; i < n; i++)
        for (int j = k; j < n; j++) a[i * n + j] += 1;
}

static void add(double *to, const double *from, int n, double step) {
#pragma acc parallel loop present(to[0:n], from[0:n])
    for (int i = 0; i < n; i++) to[i] = from[i] + step;
}

static int any_below(double *a, int n, double limit) {
    int found = 0;
#pragma acc parallel loop present(a[0:n]) copy(found)
    for (int i = 0; i < n; i++)
        if (a[i] < limit) a[i] += 1, found = 1;
    return found;
}

static void weigh(double *a, int n, int step) {
    double weights[TAPS];
    for (int k = 0; k < TAPS; k++) weights[k] = step % 5 + k;
#pragma acc parallel loop present(a[0:n]) copyin(weights)
    for (int i = 0; i < n; i++) a[i] += weights[i % TAPS];
}

static void add_row(const Grid *grid, int row) {
#pragma acc parallel loop
    for (int j = 0; j < grid->columns; j++) grid->sums[j] += grid->cells[row * grid->columns + j] + 1;
}

int main(int argc, char **argv) {
    int kind = size_argument(argc, argv, BOUNDS), mapped = kind == UNMAPPED ? 0 : COUNT;
    for (int i = 0; i < COUNT; i++) arrays[i] = calloc(N * N, sizeof(double));
    for (int i = 0; i < mapped; i++) {
#pragma acc enter data copyin(arrays[i][0:N * N])
    }
    Grid grid = {N, N, arrays[1], arrays[0]};
    double start = 0, sum = 0;
    for (int step = 0; step < LAST_TIMED; step++) {
        if (step == FIRST_TIMED) start = now_ms();
        switch (kind) {
        case SWAP: add(arrays[step % 2], arrays[1 - step % 2], N, step); break;
        case ARRAYS: add(arrays[step % COUNT], arrays[(step + COUNT - 1) % COUNT], N, step); break;
        case FLAG: sum += any_below(arrays[0], N, step / 2); break;
        case WEIGHTS: weigh(arrays[0], N, step); break;
        case MEMBERS: add_row(&grid, step % N); break;
        default: corner(arrays[0], N, step % (N / 2));
        }
    }
    double ms = (now_ms() - start) / (LAST_TIMED - FIRST_TIMED);
#pragma acc update self(arrays[0][0:N * N]) if_present
    for (int i = 0; i < N * N; i++) sum += arrays[0][i] * (1 + i % 7);
    report("launches", ms, sum);
}
