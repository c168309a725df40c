/* Infinite and NaN arguments give what C's annexes F and G say, on the host and in a region. */
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { VALUES = 5, FUNCTIONS = 8 };
static double values[VALUES] = {0, -0.5, INFINITY, -INFINITY, NAN};
static double complex results[VALUES][VALUES][FUNCTIONS];

static void show(double x) { printf(x != x ? " nan" : " %.5g", x + 0.0); }

int main(int argc, char **argv) {
#pragma acc parallel loop collapse(2)
    for (int re = 0; re < VALUES; re++)
        for (int im = 0; im < VALUES; im++) {
            double complex z = CMPLX(values[re], values[im]), *to = results[re][im];
            to[0] = cexp(z), to[1] = csqrt(z), to[2] = csinh(z), to[3] = ccosh(z);
            to[4] = ctanh(z), to[5] = casin(z), to[6] = cacos(z), to[7] = catanh(z);
        }
    for (int re = 0; re < VALUES; re++)
        for (int im = 0; im < VALUES; im++, puts(""))
            for (int f = 0; f < FUNCTIONS; f++) show(creal(results[re][im][f])), show(cimag(results[re][im][f]));
    for (int i = 0; i < VALUES; i++, puts(""))
        show(pow(argc, values[i])), show(pow(-argc, values[i])), show(powf(-argc, values[i]));
}
