#include "heat.h"

__attribute__((visibility("hidden"))) double measure(struct rod rod) {
    calls++;
    return total(rod.cells, rod.count) / rod.count;
}
