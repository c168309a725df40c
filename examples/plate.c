/* Heat in a square plate, with no directives yet. docs/guide/tutorial.md adds them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 512, steps = argc > 2 ? atoi(argv[2]) : 40;
    double *old = calloc(n * n, sizeof *old);
    double *new = calloc(n * n, sizeof *new);
    double change = 0;
    for (int i = 0; i < n; i++) old[i] = 100;

    for (int step = 0; step < steps; step++) {
        change = 0;
        for (int j = 1; j < n - 1; j++)
            for (int i = 1; i < n - 1; i++) {
                int at = j * n + i;
                new[at] = 0.25 * (old[at - n] + old[at - 1] + old[at + 1] + old[at + n]);
                change = fmax(change, fabs(new[at] - old[at]));
            }
        for (int j = 1; j < n - 1; j++)
            for (int i = 1; i < n - 1; i++) old[j * n + i] = new[j * n + i];
    }
    printf("last change %.4f, below the edge %.3f degrees\n", change, old[n + n / 2]);
}
