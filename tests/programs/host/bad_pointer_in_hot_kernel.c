// A kernel that a C compiler has made is stopped at a bad pointer as bytecode is, and its region is named.
// test: devices multicore
// test: status 139
// test: error 12: segmentation fault
#include <stdlib.h>

int main(void) {
    int n = 4 << 20;
    int *cells = calloc(n, sizeof *cells);
    long *places = calloc(n, sizeof *places);
    places[n - 1] = -(long)cells / (long)sizeof *cells;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) cells[places[i]] = i;
    return cells[0];
}
