// A struct or a short array that each iteration sets before it reads it is that iteration's own, and keeps its last value.
// test: parallel 12 21
#include <stdio.h>

typedef struct { double x, y; } Vector;
enum { N = 5000 };
static double a[N * 4], b[N];

int main(void) {
    Vector d, *alias = &d;
#pragma acc parallel loop
    for (int l = 0; l < N; l++)
        for (int i = 0; i < 1 + l % 4; i++) {
            d.x = l, d.y = i + 1;
            a[4 * l + i] += d.x * d.y;
        }
    printf("%g %g %g\n", a[4 * N - 1], d.x, d.y);

    float t[2];
#pragma acc parallel loop private(t)
    for (int i = 0; i < N; i++) {
        t[0] = i, t[1] = 2 * i;
        b[i] = t[0] + t[1];
    }
    printf("%g\n", b[N - 1]);

#pragma acc serial copy(d)
    for (int i = 0; i < 3; i++) {
        d.x = i;
        b[i] = d.x + alias->x;
    }
    printf("%g %g\n", b[2], d.x);
}
