#include "heat.h"

int calls;

double total(const double *cells, int count) {
    double sum = 0;
    calls += 10;
#pragma acc parallel loop copyin(cells[0:count]) reduction(+:sum)
    for (int i = 0; i < count; i++) sum += cells[i];
    return sum;
}
