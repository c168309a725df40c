#include "heat.h"

__attribute__((visibility("hidden"))) double measure(const double *cells, int count) {
    calls++;
    return total(cells, count) / count;
}
