/* Pointers into the middle of constants reach the device too. A CPU could read the host's, so the addresses are compared. */
// test: devices opencl cuda tornado
// test: warning 0: other compilers need
#include <stdio.h>
#include <stdlib.h>

static const int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};

int main(void) {
    const int **entries = malloc(2 * sizeof *entries);
    entries[0] = &table[3];
    entries[1] = (const int *)((const char *)L"\1\2\3\11" + 3 * sizeof(int));
    int sum = 0, moved = 0;
    long on_host[2] = {~(long)entries[0], ~(long)entries[1]};
#pragma acc parallel loop reduction(+:sum, moved) copyin(on_host)
    for (int i = 0; i < 2; i++) sum += *entries[i], moved += ~(long)entries[i] != on_host[i];
    printf("%d %d\n", sum, moved);
}
