/* Bessel functions for regions, a part of device.c. Their error is a few units in the last place of the oscillation's height. */

enum { FAR = 25 };

/* Hankel's expansion for the order 0 or 1. From FAR on, its terms fall below rounding before they grow again. */
static double far_bessel(int order, double x, int second) {
    if (__builtin_isinf(x)) return 0;
    double p = 1, q = 0, term = 1;
    for (int k = 1; k < 20; k++) {
        term *= (4.0 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
        if (k % 2) q += k % 4 == 1 ? term : -term;
        else p += k % 4 == 0 ? term : -term;
    }
    double sum = sin(x) + cos(x), difference = sin(x) - cos(x);
    double cosine = order ? difference : sum, sine = order ? -sum : difference;
    return (second ? p * sine + q * cosine : p * cosine - q * sine) / sqrt(M_PI) / sqrt(x);
}

/* Miller's method recurs downwards from an order at which J is negligible. With `second` it gives Y, for the order 0 or 1,
 * from Neumann's series in the J that it passes. */
static double near_bessel(int order, double x, int second) {
    double logarithm = log(x) - M_LN2 + 0.5772156649015329, wanted = 1;
    if (x < 1e-9) {
        for (int k = 1; k <= order && wanted != 0; k++) wanted *= x / (2.0 * k);
        return !second ? wanted : M_2_PI * (order ? -1 / x : logarithm);
    }
    double top = order > x ? order : x, above = 0, here = 1e-200, norm = 0, series = 0;
    for (long k = 2 * (long) ((top + 18 + 7 * sqrt(top)) / 2); k > 0; k--) {
        double half = k / 2, sign = k / 2 % 2 ? -1 : 1, below = 2 * k / x * here - above;
        if (k == order) wanted = here;
        if (k % 2 == 0) norm += 2 * here;
        if (k > 1 && k % 2 == order) series += sign * here * (order ? k / (half * (half + 1)) : 2 / half);
        double scale = fabs(below) > 1e100 ? 1e-200 : 1;
        above = here * scale, here = below * scale, norm *= scale, series *= scale, wanted *= scale;
    }
    wanted = order ? wanted : here;
    return (!second ? wanted : M_2_PI * (order ? (logarithm - 1) * wanted - here / x - series : logarithm * wanted - series)) / (norm + here);
}

/* Upwards the recurrence is stable for Y, and for J below the order x. */
static double bessel(int n, double x, int second) {
    if (x != x || (second && x < 0)) return NAN;
    int order = n < 0 ? -n : n;
    double size = fabs(x), sign = order % 2 && (n < 0) != (x < 0) ? -1 : 1;
    if (!second && (size < FAR || order >= size)) return sign * near_bessel(order, size, 0);
    double lower = 0, value = 0;
    for (int k = order == 1; k <= order && !__builtin_isinf(value); k++) {
        double next = k > 1 ? 2.0 * (k - 1) / size * value - lower : size < FAR ? near_bessel(k, size, 1) : far_bessel(k, size, second);
        lower = value, value = next;
    }
    return sign * value;
}

#define BESSEL(T, suffix)                                       \
    T j0##suffix(T x) { return bessel(0, x, 0); }               \
    T j1##suffix(T x) { return bessel(1, x, 0); }               \
    T jn##suffix(int n, T x) { return bessel(n, x, 0); }        \
    T y0##suffix(T x) { return bessel(0, x, 1); }               \
    T y1##suffix(T x) { return bessel(1, x, 1); }               \
    T yn##suffix(int n, T x) { return bessel(n, x, 1); }

BESSEL(float, f)
BESSEL(double, )
