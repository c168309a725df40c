/* 1.0f / sqrtf(x) rounds twice, as C says. An argument of 1 tries every float. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    long step = argc > 1 ? atol(argv[1]) : 1 << 17, wrong = 0;
#pragma acc parallel loop reduction(+:wrong)
    for (long i = 0; i < (1L << 32) / step; i++) {
        unsigned bits = i * step + i % 64 * 2039 % step;
        float x;
        memcpy(&x, &bits, sizeof x);
        /* A double has enough digits for these to be the correctly rounded floats. */
        float root = sqrt((double)x), expected = 1 / (double)root;
        float found = 1.0f / sqrtf(x);
        wrong += found != expected && !(isnan(found) && isnan(expected));
    }
    printf("%ld wrong\n", wrong);
}
