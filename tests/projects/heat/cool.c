#include <stdio.h>
#include "heat.h"

#ifndef KEPT
#define KEPT 0.5
#endif

int steps_taken = 100;
double (*law)(double) = loss;

/* The program has a function of this name too. */
__attribute__((visibility("hidden"))) double kept(void) { return KEPT; }

double loss(double heat) { return heat * (1 - kept()); }

void cool(double *cells, int count) {
    steps_taken++;
#pragma acc parallel loop present(cells[0:count])
    for (int i = 0; i < count; i++) cells[i] -= loss(cells[i]);
}

struct range range_of(struct rod rod) {
    double least = 1e300, most = -1e300, *cells = rod.cells;
#pragma acc parallel loop copyin(cells[0:rod.count]) reduction(min:least) reduction(max:most)
    for (long i = 0; i < rod.count; i++) {
        least = cells[i] < least ? cells[i] : least;
        most = cells[i] > most ? cells[i] : most;
    }
    steps_taken += rod.name[0] == 'x';
    return (struct range){least, law(most)};
}

static __attribute__((destructor)) void farewell(void) { printf("%d steps\n", steps_taken); }
