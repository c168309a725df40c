/* Random numbers, in the sequences that they have on Linux, and the functions of math.h that Windows keeps in its headers. */
#include "libc.h"

/* Not math.h, with which MinGW would link code of its own. */
__declspec(dllimport) double sin(double), cos(double), pow(double, double), frexp(double, int *);
__declspec(dllimport) float sinf(float), cosf(float);

/* rand is the additive generator r[i] = r[i - 31] + r[i - 3], seeded by Park and Miller's. */
enum { LAG = 31, SHORT_LAG = 3 };
static uint32_t history[LAG];
static int oldest = -1;

static int draw(void) {
    uint32_t sum = history[oldest] += history[(oldest + LAG - SHORT_LAG) % LAG];
    oldest = (oldest + 1) % LAG;
    return sum >> 1;
}

void LINUX(srand)(unsigned seed) {
    int64_t value = history[0] = seed ? seed : 1;
    value = (int32_t)value;
    for (int i = 1; i < LAG; i++) history[i] = value = (value * 16807 % INT32_MAX + INT32_MAX) % INT32_MAX;
    oldest = SHORT_LAG;
    for (int i = 0; i < 10 * LAG; i++) draw();
}

int LINUX(rand)(void) {
    if (oldest < 0) LINUX(srand)(1);
    return draw();
}

void LINUX(srandom)(unsigned seed) { LINUX(srand)(seed); }
int64_t LINUX(random)(void) { return LINUX(rand)(); }

int LINUX(rand_r)(unsigned *seed) {
    int result = 0;
    for (int bits = 11, step = 0; step < 3; bits = 10, step++) {
        *seed = *seed * 1103515245 + 12345;
        result = result << bits ^ (*seed >> 16 & ((1 << bits) - 1));
    }
    return result;
}

/* POSIX's generator of 48 bits. */
static unsigned short state48[3];

static uint64_t step48(unsigned short state[3]) {
    uint64_t bits = 0;
    memcpy(&bits, state, 6);
    bits = (bits * 0x5DEECE66D + 11) & ((1ULL << 48) - 1);
    memcpy(state, &bits, 6);
    return bits;
}

void LINUX(srand48)(int64_t seed) { state48[0] = 0x330E, state48[1] = seed, state48[2] = seed >> 16; }
double LINUX(erand48)(unsigned short state[3]) { return step48(state) * 0x1p-48; }
double LINUX(drand48)(void) { return LINUX(erand48)(state48); }
int64_t LINUX(lrand48)(void) { return step48(state48) >> 17; }
int64_t LINUX(mrand48)(void) { return (int32_t)(step48(state48) >> 16); }

float LINUX(fabsf)(float x) { return __builtin_fabsf(x); }
float LINUX(frexpf)(float x, int *exponent) { return frexp(x, exponent); }
double LINUX(exp10)(double x) { return pow(10, x); }
float LINUX(exp10f)(float x) { return pow(10, x); }
void LINUX(sincos)(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
void LINUX(sincosf)(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
