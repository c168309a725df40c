// Local arrays whose sizes come from data: loaded, counted, computed in floating point, and changed between launches.
// test: parallel 21 44 53 62 72
#include <cmath>
#include <cstdio>
#include <cstdlib>

enum { ROWS = 500 };

struct Sparse {
    int *start;
    double *value, *median;
};

static int length[ROWS];
static double result[ROWS];

static void medians(const Sparse *m) {
#pragma acc data copyin(m[0:1], m->start[0:ROWS + 1], m->value[0:m->start[ROWS]]) copyout(m->median[0:ROWS])
#pragma acc parallel loop
    // The sort's own loop reads the array, and has no say in its size.
    for (int row = 0; row < ROWS; row++) {
        int n = m->start[row + 1] - m->start[row];
        double *sorted = new double[n];
        for (int k = 0; k < n; k++) {
            double x = m->value[m->start[row] + k];
            int at = k;
            for (; at > 0 && sorted[at - 1] > x; at--) sorted[at] = sorted[at - 1];
            sorted[at] = x;
        }
        m->median[row] = sorted[n / 2];
        delete[] sorted;
    }
}

static void show(const double *values) {
    double sum = 0;
    for (int row = 0; row < ROWS; row++) sum += (row + 1) * values[row];
    printf("%.0f\n", sum);
}

static void sizes() {
    double total = 0;
#pragma acc parallel loop reduction(+ : total)
    for (int row = 0; row < ROWS; row++) {
        if (length[row] == 0) continue;
        int *counts = (int *)calloc(length[row], sizeof *counts);
        for (int k = 0; k < 40; k++) counts[k * row % length[row]]++;
        total += counts[0];
        free(counts);
    }
    printf("%.0f\n", total);
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++) {
        int n = 1;
        for (int k = 0; k < row; k++) n += length[k] == length[row];
        double like[n];
        for (int k = 0; k < n; k++) like[k] = k + row;
        result[row] = like[row % n];
    }
    show(result);
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++) {
        int n = (int)std::sqrt(row + 1.5);
        long powers[n];
        for (int k = 0; k < n; k++) powers[k] = k * k;
        result[row] = powers[row % n];
    }
    show(result);
#pragma acc kernels
    for (int step = 0; step < 3; step++) {
#pragma acc loop independent
        for (int row = 0; row < ROWS; row++) {
            int n = length[row] + 1;
            int ramp[n];
            for (int k = 0; k < n; k++) ramp[k] = k + step;
            result[row] += ramp[row % n];
        }
        for (int row = 0; row < ROWS; row++) length[row] += row % 5;
    }
    show(result);
}

int main() {
    Sparse m = {new int[ROWS + 1](), new double[ROWS * 12], new double[ROWS]};
    for (int row = 0; row < ROWS; row++) m.start[row + 1] = m.start[row] + 1 + row * 7 % 12;
    for (int k = 0; k < m.start[ROWS]; k++) m.value[k] = k * 37 % 101;
    medians(&m);
    show(m.median);
    for (int round = 1; round <= 3; round++) {
        for (int row = 0; row < ROWS; row++) length[row] = row * 13 % (7 * round * round);
        sizes();
    }
}
