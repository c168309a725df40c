#include <stdlib.h>
#include "rounds.h"

enum { N = 2000000 };
static float x[N];

static double work(void) {
    srand(1);
    for (int i = 0; i < N; i++) x[i] = rand() / (float) RAND_MAX;
    return x[N - 1];
}

int main(int argc, char **argv) { return rounds(work, argv); }
