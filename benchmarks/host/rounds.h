/* Runs a piece of host work several times. Prints the seconds of the first round, those of the fastest, and a checksum. */
#include <stdio.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

/* With -DLAUNCHES=1 the program has a region, so its host code has checks. With 2, an array also stays on the device. */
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
static int rounds(double (*volatile work)(void)) {
    launch();
    double first = 0, fastest = 1e9, checksum = 0, end = now() + 5;
    for (int round = 0; round < 3 || now() < end; round++) {
        double start = now();
        checksum = work();
        double seconds = now() - start;
        first = round == 0 ? seconds : first;
        fastest = seconds < fastest ? seconds : fastest;
    }
    printf("%f %f %.10g\n", first, fastest, checksum);
    return 0;
}
