// Written for managed memory: pointers to pointers, and no data clause.
// test(separate): warning 0: other compilers need
#include <stdio.h>
#include <stdlib.h>

struct Bin { int count; long *items; };

int main(void) {
    int n = 40;
    struct Bin *bins = malloc(n * sizeof *bins);
    long **totals = malloc(n * sizeof *totals);
    for (int b = 0; b < n; b++) {
        bins[b] = (struct Bin){b + 1, malloc((b + 1) * sizeof(long))};
        totals[b] = calloc(1, sizeof(long));
        for (int i = 0; i <= b; i++) bins[b].items[i] = i;
    }
#pragma acc parallel loop
    for (int b = 0; b < n; b++) {
#pragma acc loop seq
        for (int i = 0; i < bins[b].count; i++) *totals[b] += bins[b].items[i]++;
    }
    printf("%ld %ld\n", *totals[39], bins[39].items[39]);
}
