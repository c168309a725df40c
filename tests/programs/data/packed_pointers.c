// Pointers that lie at odd addresses lead to the device's data like any other.
// test(separate): warning 0: has no data clause
// test(separate): warning 0: holds pointers
#include <stdio.h>
#include <stdlib.h>

struct __attribute__((packed)) row {
    char tag;
    float *values;
};

static double total(const float *values, int n) {
    double sum = 0;
    for (int i = n - 1; i >= 0; i--) sum += values[i];
    return sum;
}

int main(void) {
    int n = 200000;
    struct row one = {'a', calloc(n, sizeof(float))};
#pragma acc parallel loop
    for (int i = 0; i < n; i++) one.values[i] = 1;
    printf("%g\n", total(one.values, n));

    struct row rows[3];
    for (int r = 0; r < 3; r++) rows[r] = (struct row){r + 1, calloc(n, sizeof(float))};
#pragma acc parallel loop collapse(2)
    for (int r = 0; r < 3; r++)
        for (int i = 0; i < n; i++) rows[r].values[i] = rows[r].tag;
    printf("%g %g\n", total(rows[0].values, n), total(rows[2].values, n));

#pragma acc data copyin(one) copy(one.values[0:n])
#pragma acc parallel loop
    for (int i = 0; i < n; i++) one.values[i] += 2;
    printf("%g\n", total(one.values, n));
}
