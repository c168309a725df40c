/* Runs a piece of host work as often as the program's argument says, and prints a checksum. */
#include <stdio.h>
#include <stdlib.h>

/* With -DLAUNCHES=1 the program has a region, so its allocations are tracked. With 2, an array also stays on the device. */
static void launch(void) {
#ifdef LAUNCHES
    static double other[1 << 16];
    for (int k = 0; k < LAUNCHES; k++) {
#pragma acc parallel loop copy(other)
        for (int i = 0; i < 1 << 16; i++) other[i] += i;
    }
#endif
}

/* The pointer is volatile so that the work stays a function, as it would be in a program. */
static int rounds(double (*volatile work)(void), char **arguments) {
    launch();
    double checksum = 0;
    for (int left = arguments[1] ? atoi(arguments[1]) : 1; left > 0; left--) checksum = work();
    printf("%.9g\n", checksum);
    return 0;
}
