// test: devices host
#include <math.h>
#include <stdio.h>

int main(void) {
    volatile long double rising[] = {-INFINITY, -1e4000L, -9, -7.25L, -6.25L, -0.5L, -1e-4000L, 0, 1e-4000L, 0.5L, 7, INFINITY};
    volatile long double nan = NAN, minus_zero = -0.0L;
    int wrong = 0;
    for (int i = 0; i < 12; i++) {
        for (int j = 0; j < 12; j++) {
            long double a = rising[i], b = rising[j];
            if ((a < b) != (i < j) || (a >= b) != (i >= j) || (a == b) != (i == j)) wrong += printf("%d %d, ", i, j);
        }
        if (rising[i] < nan || rising[i] >= nan || (minus_zero < rising[i]) != (i > 7)) wrong += printf("%d, ", i);
    }
    printf("%d\n", wrong);
}
