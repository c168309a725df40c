// No `routine` directive anywhere: the helper, libm and strcmp are all usable in a region.
// prints: 3.141593
#include <math.h>
#include <stdio.h>
#include <string.h>

static double shape(const char *kind, double x) { return strcmp(kind, "angle") == 0 ? atan(x) : pow(x, 2.5); }

int main(void) {
    char kind[8] = "angle";
    double mean = 0;
#pragma acc parallel loop reduction(+:mean)
    for (int i = 1; i <= 4096; i++) mean += 2 * (shape(kind, i) + shape(kind, 1.0 / i)) / 4096;
    printf("%f\n", mean);
}
// test: parallel 13
