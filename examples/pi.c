/* The smallest useful OpenACC program: pi as the integral of 4 / (1 + x^2) from 0 to 1. */
#include <stdio.h>

int main(void) {
    const int slices = 10000000;
    double sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < slices; i++) {
        double x = (i + 0.5) / slices;
        sum += 4 / (1 + x * x);
    }
    printf("%.10f\n", sum / slices);
    return 0;
}
