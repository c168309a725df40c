/* An initial condition from libm's functions. */
#include <math.h>
#include "rounds.h"

enum { N = 1000 };
static double u[N][N];

static double work(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) u[i][j] = sin(1e-5 * i * j) * exp(-sqrt(1e-6 * (i * i + j * j)));
    return u[700][300];
}

int main(int argc, char **argv) { return rounds(work, argv); }
