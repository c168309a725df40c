#include <stdio.h>
#include "heat.h"

/* The JVM calls libc's function of this name. */
double time = -1;

double kept(void) { return time; }

int main(int argc, char **argv) {
    double cells[8];
#pragma acc data copyout(cells)
    {
#pragma acc parallel loop
        for (int i = 0; i < 8; i++) cells[i] = loss(16 * i);
        cool(cells, 8);
    }
    double mean = measure((struct rod){cells, 8, ""});
    printf("%s %s: mean %g, %d calls, %g\n", argv[0], argv[argc - 1], mean, calls, kept());
    return 7;
}
