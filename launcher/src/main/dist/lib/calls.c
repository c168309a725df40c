/* Calls a function of the C library for host code that runs as JVM bytecode.
 * This is C because the JVM may change errno at any point in Java code. */
#include <errno.h>
#include <string.h>

#define INTEGERS(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j
#define REALS(T) T s, T t, T u, T v, T w, T x, T y, T z

/* Integers and reals are placed independently, and a function ignores what it does not take. So one prototype serves
 * all, and it is variadic in case the function is. A real result comes back as its bits. */
long accrun_call(INTEGERS(long), void *function, int *programs_errno, long gives_real, REALS(double)) {
    long result;
    errno = *programs_errno;
    if (gives_real) {
        double real = ((double (*)(long, ...))function)(INTEGERS(), REALS());
        memcpy(&result, &real, sizeof result);
    } else {
        result = ((long (*)(long, ...))function)(INTEGERS(), REALS());
    }
    *programs_errno = errno;
    return result;
}
