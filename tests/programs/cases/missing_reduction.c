// Runs in parallel as a reduction, with a warning that gives the clause to add.
// prints: 499999500000
#include <stdio.h>

int main(void) {
    long total = 0;
#pragma acc parallel loop
    for (int i = 0; i < 1000000; i++) total += i;
    printf("%ld\n", total);
}
// test: warning 0: reduction(+:total)
// test: parallel 8
