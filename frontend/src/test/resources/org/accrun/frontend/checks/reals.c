#include "check.h"
#include <complex.h>
#include <math.h>

#define NEAR(x, y) (cabs((x) - (y)) < 1e-6)

OUT_OF_LINE float complex square(float complex z) { return z * z; }

CHECKS(
    double nan = V((double) NAN), whole;
    int exponent;
    assert(!(nan < 1) && !(nan >= 1) && nan != nan && isunordered(nan, 1.0) && !islessgreater(nan, 1.0) && islessgreater(V(2.0), 1.0));
    assert(isnan(nan) && !isfinite(nan) && isinf(V(-INFINITY)) && !isnormal(V(1e-310)) && isnormal(V(1.0f)) && signbit(V(-0.0)));
    assert(fpclassify(V(1e-310)) == FP_SUBNORMAL && __builtin_isfpclass(V(-0.0), 0x20) && !__builtin_isfpclass(V(0.0), 0x20));
    assert(fmax(nan, 2) == 2 && fmax(2, nan) == 2 && fminf(V(1.0f), 2) == 1 && fdim(V(5.0), 3) == 2 && fmod(V(7.5), 2) == 1.5);
    assert(round(V(-2.5)) == -3 && rint(V(2.5)) == 2 && nearbyint(V(3.5)) == 4 && trunc(V(-2.7)) == -2 && lround(V(2.5)) == 3 && lrintf(V(2.5f)) == 2);
    assert(round(V(1e300)) == 1e300 && round(V(0.49999999999999994)) == 0 && roundf(V(-0.5f)) == -1);
    assert(log2(V(8.0)) == 3 && log2(V(0x1p29)) == 29 && exp2(V(10.0)) == 1024 && pow(V(1.0), nan) == 1);
    assert(ldexp(V(1.5), V(4)) == 24 && ldexp(V(1.0), V(-1074)) == 0x1p-1074 && ldexp(V(0x1p-1074), V(2000)) == 0x1p926 && ilogb(V(1e-310)) == -1030);
    assert(frexp(V(24.0), &exponent) == 0.75 && exponent == 5 && __builtin_frexpf(V(0.25f), &exponent) == 0.5f && exponent == -1);
    assert(modf(V(-2.25), &whole) == -0.25 && whole == -2 && nextafter(V(1.0), 2) == 1 + 0x1p-52 && __builtin_powi(V(2.0), V(-3)) == 0.125);
    assert(fma(V(1 + 0x1p-52), 1 - 0x1p-52, -1) == -0x1p-104 && V(1 + 0x1p-52) * (1 - 0x1p-52) - 1 == 0);
    assert(NEAR(atan2(V(1.0), 1) * 4, M_PI) && NEAR(tanf(V(1.0f)), 1.5574077) && NEAR(erf(V(1.0)), 0.8427008) && NEAR(cbrt(V(27.0)), 3));
    assert(V(1.5L) * 3 == 4.5L && sqrtl(V(16.0L)) == 4 && (int) V(-7.9L) == -7);
    double complex z = V(3.0) + V(4.0) * I;
    assert(cabs(z) == 5 && z * conj(z) == 25 && NEAR(z / (1 + 2 * I), 2.2 - 0.4 * I) && square(z) == -7 + 24 * I);
    assert(NEAR(csqrt(z), 2 + I) && NEAR(csqrt(-z), 1 - 2 * I) && NEAR(cexp(clog(z)), z) && NEAR(cpow(z, 2), -7 + 24 * I));
    assert(NEAR(csin(casin(z)), z) && NEAR(ccos(cacos(z)), z) && NEAR(ctan(catan(z)), z) && NEAR(ccosh(cacosh(z)), z) && NEAR(csinh(casinh(z)), z));
    assert(NEAR(casin(z), 0.6339839 + 2.3055090 * I) && NEAR(catanh(z), 0.1175009 + 1.4099210 * I) && NEAR(cacosh(-z), 2.3055090 - 2.2047802 * I))
)
