// Each operator, and each kind of variable, in a reduction clause.
#include <complex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    enum { N = 1000 };
    long sum = 1;
    float difference = 0;
    double product = 3;
    signed char lowest = 100;
    unsigned highest = 0;
    unsigned short ands = 0xffff, ors = 0, xors = 0;
    bool all = true, any = false;
#pragma acc parallel loop reduction(+: sum) reduction(-: difference) reduction(*: product) reduction(min: lowest) \
    reduction(max: highest) reduction(&: ands) reduction(|: ors) reduction(^: xors) reduction(&&: all) reduction(||: any)
    for (int i = 0; i < N; i++) {
        sum += i;
        difference -= 0.5f;
        product *= i % 100 ? 1 : 2;
        if (i % 50 - 20 < lowest) lowest = i % 50 - 20;
        if (i * 4000000u > highest) highest = i * 4000000u;
        ands &= ~(1 << i % 5);
        ors |= i;
        xors ^= i * 7;
        all = all && i != 700;
        any = any || i == 999;
    }
    printf("%ld %g %g %d %u %x %x %x %d %d\n", sum, difference, product, lowest, highest, ands, ors, xors, all, any);

    int table[2][3] = {{0}}, *bins = calloc(8, sizeof *bins), one[3] = {0};
#pragma acc parallel loop reduction(+: table, bins[2:4], one[1])
    for (int i = 0; i < N; i++) {
        table[i % 2][i % 3]++;
        bins[2 + i % 4] += i;
        one[1] += 2;
    }
    printf("%d %d, %d %d %d, %d\n", table[0][0], table[1][2], bins[1], bins[2], bins[5], one[1]);
    free(bins);

    double complex total = 0;
    long double wide = 0;
#pragma acc kernels loop reduction(+: total, wide)
    for (int i = 0; i < N; i++) {
        total += i + 2 * I;
        wide += i;
    }
    printf("%g %g %Lg\n", creal(total), cimag(total), wide);

    int whole = 0, rows[4];
#pragma acc parallel reduction(+: whole) copyout(rows)
    {
#pragma acc loop gang reduction(+: whole)
        for (int j = 0; j < 4; j++) {
            int row = 0;
#pragma acc loop vector reduction(+: row)
            for (int i = 0; i < N; i++) row += j;
            rows[j] = row;
            whole += row;
        }
    }
    printf("%d %d\n", whole, rows[3]);
    return 0;
}
// test(multicore,opencl,cuda,tornado): fallback 44
