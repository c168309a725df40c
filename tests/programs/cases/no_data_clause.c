// Neither pointer has a data clause. `out` is bounded by its subscript, `table` only by its allocation.
// prints: 4950000
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 100000;
    long *out = malloc(n * sizeof *out), *table = malloc(100 * sizeof *table), sum = 0;
    for (int i = 0; i < 100; i++) table[i] = i;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) out[i] = table[(i * 37) % 100];
    for (int i = 0; i < n; i++) sum += out[i];
    printf("%ld\n", sum);
}
// test(separate): warning 10: copy(out[0:100000])
// test(separate): warning 10: copyin(table[0:100])
// test: parallel 11
