#include <stdio.h>
#include "heat.h"

double kept(void) { return -1; }

int main(int argc, char **argv) {
    double cells[8];
#pragma acc data copyout(cells)
    {
#pragma acc parallel loop
        for (int i = 0; i < 8; i++) cells[i] = loss(16 * i);
        cool(cells, 8);
    }
    double mean = measure(cells, 8);
    printf("%s %s: mean %g, %d calls, %g\n", argv[0], argv[argc - 1], mean, calls, kept());
    return 7;
}
