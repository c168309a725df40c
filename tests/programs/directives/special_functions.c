// Bessel functions and the rarer ones of math.h, against the host's.
// test: parallel 26
#include <math.h>
#include <stdio.h>

enum { N = 600, KINDS = 12 };

static void compute(double x, double *values) {
    int quotient;
    values[0] = j0(x), values[1] = j1(-x), values[2] = jn(5, x), values[3] = jn(-33, x);
    values[4] = y0(x), values[5] = y1(x), values[6] = yn(4, x), values[7] = jn(2, -x);
    values[8] = remquo(x, -0.375, &quotient), values[9] = quotient % 8;
    values[10] = scalbln(x, -3), values[11] = nan("");
}

static double argument(int i) {
    static const double edges[] = {0, 1e-300, 1e-10, 1e-5, 25, 1e4, 1e12, INFINITY};
    return i < 8 ? edges[i] : 0.113 * i - 0.9;
}

int main(void) {
    static double x[N], got[N][KINDS];
    int wrong = 0;
    for (int i = 0; i < N; i++) x[i] = argument(i);
#pragma acc parallel loop copyin(x[0:N]) copyout(got)
    for (int i = 0; i < N; i++) compute(x[i], got[i]);
    for (int i = 0; i < N; i++) {
        double wanted[KINDS];
        compute(x[i], wanted);
        for (int k = 0; k < KINDS; k++) {
            double a = got[i][k], b = wanted[k];
            if (a != b && !(isnan(a) && isnan(b)) && !(k == 9 && isinf(x[i])) && !(fabs(a - b) < 1e-14 * (fabs(b) + (k == 3 && x[i] < 30 ? 0 : 0.2))) && wrong++ < 9)
                printf("%d at %g: %.17g, not %.17g\n", k, x[i], a, b);
        }
    }
    printf("%d wrong\n", wrong);
}
