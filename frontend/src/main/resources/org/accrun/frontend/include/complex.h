/* In C++, GCC's library gives C's complex numbers (I, creal) through this header too, and libc++ does not. */
#include_next <complex.h>

#if defined __cplusplus && !defined __STRICT_ANSI__ && __has_include(</usr/include/complex.h>)
#include </usr/include/complex.h>
#undef complex
#endif
