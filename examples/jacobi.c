/* Heat in a square plate whose top edge is held at 100 degrees, by Jacobi iteration.
 *
 *     accrun examples/jacobi.c -- [SIZE [STEPS]]
 *
 * `kernels` leaves it to accrun to find the parallel loops and the maximum in `change`. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 256;
    int steps = argc > 2 ? atoi(argv[2]) : 500;
    if (n < 3) {
        fprintf(stderr, "the size must be at least 3\n");
        return 1;
    }
    double *plate = calloc((size_t)n * n, sizeof *plate);
    double *next = calloc((size_t)n * n, sizeof *next);
    for (int i = 0; i < n; i++) plate[i] = 100;

#pragma acc data copy(plate[0:n * n]) create(next[0:n * n])
    for (int step = 1; step <= steps; step++) {
        double change = 0;
#pragma acc kernels
        {
            for (int j = 1; j < n - 1; j++)
                for (int i = 1; i < n - 1; i++) {
                    int at = j * n + i;
                    next[at] = 0.25 * (plate[at - n] + plate[at - 1] + plate[at + 1] + plate[at + n]);
                    change = fmax(change, fabs(next[at] - plate[at]));
                }
            for (int j = 1; j < n - 1; j++)
                for (int i = 1; i < n - 1; i++) plate[j * n + i] = next[j * n + i];
        }
        if (step % 100 == 0) printf("step %4d: the largest change is %.6f\n", step, change);
    }

    printf("just below the middle of the top edge it is %.3f degrees\n", plate[n + n / 2]);
    free(next);
    free(plate);
    return 0;
}
