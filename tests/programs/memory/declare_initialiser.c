// A global in declare create starts on the device with its initialiser, whatever its size.
#include <stdio.h>

double small[100] = {1, 2, 3}, large[10000] = {1, 2, 3};
#pragma acc declare create(small, large)

int main(void) {
    double of_small = 0, of_large = 0;
#pragma acc parallel loop reduction(+:of_small, of_large)
    for (int i = 0; i < 100; i++) {
        of_small += small[i];
        of_large += large[i];
    }
    printf("%g %g\n", of_small, of_large);
}
