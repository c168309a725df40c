/* In C++, GCC's library gives C's complex numbers (I, creal) through this header too, and libc++ does not. */
#include_next <complex.h>

#if defined __cplusplus && !defined __STRICT_ANSI__ && __has_include(</usr/include/complex.h>)
#include </usr/include/complex.h>
#undef complex
#endif

/* glibc has these for GCC alone. */
#if !defined __cplusplus && !defined CMPLX
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif
