/* Sums a series in long double. */
#include "rounds.h"

static double work(void) {
    long double sum = 0;
    for (int i = 1; i < 2000000; i++) sum += 1.0L / ((long double) i * i);
    return sum;
}

int main(int argc, char **argv) { return rounds(work, argv); }
