// A matrix is counted from 5, in the style of Numerical Recipes, so each pointer lies before its block. All of it is filled.
// test(separate): warning 0: other compilers need
#include <stdio.h>
#include <stdlib.h>

enum { LOW = 5, HIGH = 9, N = HIGH - LOW + 1 };

int main(void) {
    double **m = (double **) malloc(N * sizeof *m) - LOW;
    for (int i = LOW; i <= HIGH; i++) m[i] = (double *) calloc(N, sizeof **m) - LOW;
#pragma acc parallel loop
    for (int i = LOW; i <= HIGH; i++)
        for (int j = LOW; j <= HIGH; j++) m[i][j] = 10 * i + j;
    printf("%g %g\n", m[LOW][LOW], m[HIGH][HIGH]);
}
