// Reductions on structs, long double and complex numbers.
#include <complex.h>
#include <stdlib.h>

#include "check.h"

enum { N = 3000 };

typedef struct { double x, y, z; } Vector;
typedef struct { char few; unsigned high; Vector pull; short bins[3]; float complex wave; } Mixed;
typedef struct { signed char small; unsigned char large; float real; } Extremes;

int main(void) {
    Mixed sum = {1, 2, {3, 4, 5}, {6, 7, 8}, 9};
    Extremes most = {-100, 0, -1e9f};
    int count = 3;
    Vector *forces = calloc(count + 1, sizeof *forces);
#pragma acc parallel loop reduction(+: sum, forces[1:count]) reduction(max: most)
    for (int i = 0; i < N; i++) {
        sum.few += i % 100 == 0;
        sum.high += i;
        sum.pull.y += 0.5;
        sum.bins[i % 3]++;
        sum.wave += I;
        forces[1 + i % count].z += 2;
        if (-1 - i % 50 > most.small) most.small = -1 - i % 50;
        if (i % 201 > most.large) most.large = i % 201;
        if (-5.0f - i > most.real) most.real = -5.0f - i;
    }
    CHECK(sum.few == 31 && sum.high == 2 + N * (N - 1) / 2 && sum.bins[2] == 1008 && sum.wave == 9 + N * I);
    CHECK(sum.pull.x == 3 && sum.pull.y == 1504 && sum.pull.z == 5);
    CHECK(forces[0].z == 0 && forces[1].x == 0 && forces[3].z == 2000);
    CHECK(most.small == -1 && most.large == 200 && most.real == -5);

    Vector rows[4];
#pragma acc parallel loop gang copyout(rows)
    for (int j = 0; j < 4; j++) {
        Vector row = {j, 0, 0};
#pragma acc loop vector reduction(+: row)
        for (int i = 0; i < N; i++) row.x += j, row.z -= 1;
        rows[j] = row;
    }
    CHECK(rows[3].x == 3 + 3 * N && rows[3].y == 0 && rows[0].z == -N);

    long double terms[N], total = 0.5L, product = 3, low = 9, high = -9, halves[2] = {1, 1};
    float complex turn = 2;
    long double complex wide = 1, spin = 1;
    for (int i = 0; i < N; i++) terms[i] = i - 7.25L;
#pragma acc parallel loop reduction(+: total, halves, wide) reduction(*: product, turn, spin) reduction(min: low) \
    reduction(max: high) copy(terms)
    for (int i = 0; i < N; i++) {
        total += terms[i];
        halves[i % 2] += 0.25L;
        product *= i % 500 ? 1 : -2;
        if (terms[i] < low) low = terms[i];
        if (terms[i] > high) high = terms[i];
        wide += 1 - 2 * I;
        turn *= i < 5 ? I : 1;
        spin *= i % 1000 == 0 ? 1 + I : 1;
        terms[i] *= 2;
    }
    CHECK(total == 0.5L + N * (N - 1) / 2 - 7.25L * N && product == 192 && low == -7.25L && high == N - 8.25L);
    CHECK(halves[1] == 376 && terms[1] == -12.5L);
    CHECK(wide == 1 + N - 2 * N * I && turn == 2 * I && spin == -2 + 2 * I);
    printf("%d checks\n", checks);
}
// Only with this do devices take long double.
// test: options --fast-math
