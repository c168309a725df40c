// A pointer that is declared on the device is attached when its target is mapped.
#include <stdio.h>
#include <stdlib.h>

long *values;
#pragma acc declare create(values)

#pragma acc routine seq
long twice(int i) { return 2 * values[i]; }

int main(void) {
    for (int n = 10; n <= 100; n += 90) {
        long sum = 0;
        values = malloc(n * sizeof *values);
        for (int i = 0; i < n; i++) values[i] = i;
#pragma acc data copyin(values[0:n])
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n; i++) sum += twice(i);
        printf("%ld\n", sum);
        free(values);
    }
}
