/* Functions that both host code and regions need from accrun: Sulong cannot call a native function that takes or returns
 * a struct, and a device has no libc. They use only those libm functions that every device has. */
#include <complex.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }
imaxdiv_t imaxdiv(intmax_t a, intmax_t b) { return (imaxdiv_t){a / b, a % b}; }

/* An infinity as 1 and anything else as 0, with its sign. */
static double unit(double x) { return __builtin_copysign(__builtin_fabs(x) == INFINITY ? 1 : 0, x); }

static double zero_if_nan(double x) { return x != x ? __builtin_copysign(0, x) : x; }

static int is_infinite(double re, double im) { return __builtin_fabs(re) == INFINITY || __builtin_fabs(im) == INFINITY; }

/* A product with an infinite factor is infinite, also where the plain formula gives two NaNs. */
static double complex product(double a, double b, double c, double d) {
    double re = a * c - b * d, im = a * d + b * c;
    int left = is_infinite(a, b), right = is_infinite(c, d);
    if (re == re || im == im || !(left || right)) return __builtin_complex(re, im);
    a = left ? unit(a) : zero_if_nan(a), b = left ? unit(b) : zero_if_nan(b);
    c = right ? unit(c) : zero_if_nan(c), d = right ? unit(d) : zero_if_nan(d);
    return __builtin_complex(INFINITY * (a * c - b * d), INFINITY * (a * d + b * c));
}

/* Smith's method, which does not overflow where the quotient would not. */
static double complex quotient(double a, double b, double c, double d) {
    if (c == 0 && d == 0) return __builtin_complex(a / c, b / c);
    if (is_infinite(c, d) && !is_infinite(a, b)) return 0;
    if (__builtin_fabs(c) >= __builtin_fabs(d)) {
        double ratio = d / c, scale = c + d * ratio;
        return __builtin_complex((a + b * ratio) / scale, (b - a * ratio) / scale);
    }
    double ratio = c / d, scale = c * ratio + d;
    return __builtin_complex((a * ratio + b) / scale, (b * ratio - a) / scale);
}

#define RE(z) (__real__(z))
#define IM(z) (__imag__(z))

static double complex times_i(double complex z) { return __builtin_complex(-IM(z), RE(z)); }
static double complex over_i(double complex z) { return __builtin_complex(IM(z), -RE(z)); }

static int is_finite(double x) { return __builtin_fabs(x) < INFINITY; }

/* The number with these factors of cos and sin of an angle. Where the angle is not finite, a zero or an infinity may remain. */
static double complex turned(double of_cosine, double of_sine, double angle) {
    if (is_finite(angle)) return __builtin_complex(of_cosine * cos(angle), angle == 0 && !is_finite(of_sine) ? __builtin_copysign(1, of_sine) * angle : of_sine * sin(angle));
    return __builtin_complex(of_cosine == 0 || __builtin_fabs(of_cosine) == INFINITY ? __builtin_fabs(of_cosine) : NAN, of_sine == 0 ? 0.0 : NAN);
}

static double complex exponential(double complex z) {
    double size = is_finite(RE(z)) && !is_finite(IM(z)) ? NAN : exp(RE(z));
    return turned(size, size, IM(z));
}

static double complex logarithm(double complex z) {
    return __builtin_complex(log(hypot(RE(z), IM(z))), atan2(IM(z), RE(z)));
}

static double complex root(double complex z) {
    if (z == 0) return __builtin_complex(0.0, IM(z));
    if (__builtin_fabs(IM(z)) == INFINITY) return __builtin_complex((double) INFINITY, IM(z));
    double larger = __builtin_sqrt(__builtin_fabs(RE(z)) / 2 + hypot(RE(z), IM(z)) / 2);
    double smaller = __builtin_fabs(IM(z)) / (2 * larger);
    return RE(z) >= 0 ? __builtin_complex(larger, __builtin_copysign(smaller, IM(z)))
                      : __builtin_complex(smaller, __builtin_copysign(larger, IM(z)));
}

static double complex power(double complex z, double complex w) {
    return w == 0 ? 1 : z == 0 ? 0 : exponential(w * logarithm(z));
}

static double complex hyperbolic_sine(double complex z) {
    return turned(sinh(RE(z)), cosh(RE(z)), IM(z));
}

static double complex hyperbolic_cosine(double complex z) {
    return turned(cosh(RE(z)), sinh(RE(z)), IM(z));
}

static double complex hyperbolic_tangent(double complex z) {
    double t = tanh(RE(z)), u = tan(IM(z));
    if (__builtin_fabs(RE(z)) == INFINITY) return __builtin_complex(t, __builtin_copysign(0, u));
    if (RE(z) == 0 || IM(z) == 0) return __builtin_complex(t, u);
    return quotient(t, u, 1, t * u);
}

/* The inverse functions follow Kahan's formulas, which keep the side of each branch cut. */
static double complex arc_sine(double complex z) {
    if (is_infinite(RE(z), IM(z)))
        return __builtin_complex(atan2(RE(z), __builtin_fabs(IM(z))), __builtin_copysign(INFINITY, IM(z)));
    if (RE(z) == 0) return __builtin_complex(RE(z), asinh(IM(z)));
    double complex m = root(__builtin_complex(1 - RE(z), -IM(z))), p = root(__builtin_complex(1 + RE(z), IM(z)));
    return __builtin_complex(atan2(RE(z), RE(m) * RE(p) - IM(m) * IM(p)), asinh(RE(m) * IM(p) - IM(m) * RE(p)));
}

static double complex arc_cosine(double complex z) {
    if (is_infinite(RE(z), IM(z)))
        return __builtin_complex(atan2(__builtin_fabs(IM(z)), RE(z)), -__builtin_copysign(INFINITY, IM(z)));
    if (RE(z) == 0) return __builtin_complex(atan2(1, 0), -asinh(IM(z)));
    double complex m = root(__builtin_complex(1 - RE(z), -IM(z))), p = root(__builtin_complex(1 + RE(z), IM(z)));
    return __builtin_complex(2 * atan2(RE(m), RE(p)), asinh(RE(p) * IM(m) - IM(p) * RE(m)));
}

static double complex area_cosine(double complex z) {
    double complex angle = arc_cosine(z);
    return __builtin_complex(__builtin_fabs(IM(angle)), __builtin_copysign(RE(angle), IM(z)));
}

static double complex area_tangent(double complex z) {
    double x = RE(z), y = IM(z);
    if (is_infinite(x, y)) return __builtin_complex(__builtin_copysign(0, x), y != y ? y : __builtin_copysign(atan2(1, 0), y));
    if (x == 0) return __builtin_complex(x, atan2(y, 1));
    return __builtin_complex(log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2);
}

static double complex projection(double complex z) {
    return is_infinite(RE(z), IM(z)) ? __builtin_complex((double) INFINITY, __builtin_copysign(0, IM(z))) : z;
}

/* Every precision is computed in double. */
#define COMPLEX_FUNCTIONS(T, suffix, letter)                                                    \
    T complex __mul##letter##c3(T a, T b, T c, T d) { return product(a, b, c, d); }             \
    T complex __div##letter##c3(T a, T b, T c, T d) { return quotient(a, b, c, d); }            \
    T cabs##suffix(T complex z) { return hypot(RE(z), IM(z)); }                                 \
    T carg##suffix(T complex z) { return atan2(IM(z), RE(z)); }                                 \
    T creal##suffix(T complex z) { return RE(z); }                                              \
    T cimag##suffix(T complex z) { return IM(z); }                                              \
    T complex conj##suffix(T complex z) { return ~z; }                                          \
    T complex cproj##suffix(T complex z) { return projection(z); }                              \
    T complex cexp##suffix(T complex z) { return exponential(z); }                              \
    T complex clog##suffix(T complex z) { return logarithm(z); }                                \
    T complex csqrt##suffix(T complex z) { return root(z); }                                    \
    T complex cpow##suffix(T complex z, T complex w) { return power(z, w); }                    \
    T complex csinh##suffix(T complex z) { return hyperbolic_sine(z); }                         \
    T complex ccosh##suffix(T complex z) { return hyperbolic_cosine(z); }                       \
    T complex ctanh##suffix(T complex z) { return hyperbolic_tangent(z); }                      \
    T complex csin##suffix(T complex z) { return over_i(hyperbolic_sine(times_i(z))); }         \
    T complex ccos##suffix(T complex z) { return hyperbolic_cosine(times_i(z)); }               \
    T complex ctan##suffix(T complex z) { return over_i(hyperbolic_tangent(times_i(z))); }      \
    T complex casin##suffix(T complex z) { return arc_sine(z); }                                \
    T complex cacos##suffix(T complex z) { return arc_cosine(z); }                              \
    T complex catan##suffix(T complex z) { return over_i(area_tangent(times_i(z))); }           \
    T complex casinh##suffix(T complex z) { return over_i(arc_sine(times_i(z))); }              \
    T complex cacosh##suffix(T complex z) { return area_cosine(z); }                            \
    T complex catanh##suffix(T complex z) { return area_tangent(z); }

COMPLEX_FUNCTIONS(float, f, s)
COMPLEX_FUNCTIONS(double, , d)
COMPLEX_FUNCTIONS(long double, l, x)

/* Fortran's whole powers of complex numbers. */
#define WHOLE_POWER(T, name)                                                                    \
    T complex _FortranA##name##k(T complex z, long n) {                                         \
        double complex result = 1, factor = z;                                                  \
        for (unsigned long rest = n < 0 ? -n : n; rest; rest >>= 1, factor *= factor)           \
            if (rest & 1) result *= factor;                                                     \
        return n < 0 ? 1 / result : result;                                                     \
    }                                                                                           \
    T complex _FortranA##name##i(T complex z, int n) { return _FortranA##name##k(z, n); }

WHOLE_POWER(float, cpow)
WHOLE_POWER(double, zpow)

/* A function named __accrun_llvm_A_B stands in for the intrinsic llvm.A.B. */

#define BIT_INTRINSICS(n, U)                                                                    \
    U __accrun_llvm_fshl_i##n(U high, U low, U by) { return by % n ? high << by % n | low >> (n - by % n) : high; } \
    U __accrun_llvm_fshr_i##n(U high, U low, U by) { return by % n ? low >> by % n | high << (n - by % n) : low; } \
    U __accrun_llvm_bitreverse_i##n(U x) {                                                      \
        uint64_t v = x;                                                                         \
        v = (v >> 1 & 0x5555555555555555) | (v & 0x5555555555555555) << 1;                      \
        v = (v >> 2 & 0x3333333333333333) | (v & 0x3333333333333333) << 2;                      \
        v = (v >> 4 & 0x0f0f0f0f0f0f0f0f) | (v & 0x0f0f0f0f0f0f0f0f) << 4;                      \
        return __builtin_bswap64(v) >> (64 - n);                                                \
    }

BIT_INTRINSICS(8, uint8_t)
BIT_INTRINSICS(16, uint16_t)
BIT_INTRINSICS(32, uint32_t)
BIT_INTRINSICS(64, uint64_t)

#define ROUNDING_INTRINSICS(T, suffix, type)                                                    \
    long __accrun_llvm_lround_i64_##type(T x) { return lround##suffix(x); }                     \
    long __accrun_llvm_llround_i64_##type(T x) { return lround##suffix(x); }                    \
    long __accrun_llvm_lrint_i64_##type(T x) { return lrint##suffix(x); }                       \
    long __accrun_llvm_llrint_i64_##type(T x) { return lrint##suffix(x); }                      \
    T __accrun_llvm_ldexp_##type##_i32(T x, int n) { return ldexp##suffix(x, n); }              \
    T __accrun_llvm_exp10_##type(T x) { return pow##suffix(10, x); }

ROUNDING_INTRINSICS(float, f, f32)
ROUNDING_INTRINSICS(double, , f64)
ROUNDING_INTRINSICS(long double, l, f80)
