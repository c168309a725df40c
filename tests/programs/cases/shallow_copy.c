// `copy(grid)` leaves `grid.cell` pointing at host memory. Either the pointer is followed and this prints 999,
// or the run stops and names `grid.cell` and the clause to add. Never a wrong number or a bare device fault.
#include <stdio.h>
#include <stdlib.h>

struct Grid { int n; float *cell; };

int main(void) {
    struct Grid grid = {1000, calloc(1000, sizeof(float))};
#pragma acc parallel loop copy(grid)
    for (int i = 0; i < grid.n; i++) grid.cell[i] = i;
    printf("%g\n", grid.cell[999]);
}
// test(separate): warning 10: copy(grid.cell[0:1000])
