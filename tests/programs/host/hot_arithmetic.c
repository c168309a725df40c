// Every scalar operation on values at the edges of its type, often enough to become JVM bytecode. The output is clang's.
// test: devices host
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline)) static
#define COUNT(array) (int)(sizeof array / sizeof *array)

static uint64_t hash;
static void note(uint64_t value) { hash = (hash ^ value) * 0x100000001b3 + (hash >> 29); }

APART void note_real(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    note(value != value ? 1 : bits);
}

#define ORDERS(a, b) note(a < b), note(a <= b), note(a > b), note(a >= b), note(a == b), note(a != b)

#define INTEGERS(T, U)                                                                           \
    APART void on_##T(T a, T b) {                                                                \
        unsigned by = (U)b % (8 * sizeof(T));                                                    \
        note((T)((U)a + (U)b)), note((T)((U)a - (U)b)), note((T)(1u * (U)a * (U)b));             \
        note(a & b), note(a | b), note(a ^ b), note((T)(1u * (U)a << by)), note(a >> by);        \
        if (b != 0 && b != (T)-1) note(a / b), note((T)(a ^ 5) % b);                             \
        ORDERS(a, b);                                                                            \
        note(a < b ? a : b), note(a > b ? a : b), note(a > b ? (U)((U)a - (U)b) : 0);            \
        note(a < 0 ? (U) - (U)a : (U)a), note(-(int64_t)(a < b)), note((int8_t)a), note((_Bool)a); \
        note(__builtin_popcountl((U)a)), note(__builtin_bswap64(a)), note(__builtin_bswap32(b)); \
        if (a) note(__builtin_clzl(a)), note(__builtin_ctzl(a));                                 \
        if ((int)a) note(__builtin_clz(a)), note(__builtin_ctz(a));                              \
        note_real(a), note_real((float)b);                                                       \
        T result;                                                                                \
        note(__builtin_add_overflow(a, b, &result)), note(result);                               \
        switch (a) {                                                                             \
        case 0: note(b); break;                                                                  \
        case (T)-1: note(~b);                                                                    \
        case (T)0x8080808080808080: note(7); break;                                              \
        case 127: return;                                                                        \
        }                                                                                        \
        note(3);                                                                                 \
    }

INTEGERS(int8_t, uint8_t)
INTEGERS(uint8_t, uint8_t)
INTEGERS(int16_t, uint16_t)
INTEGERS(uint16_t, uint16_t)
INTEGERS(int32_t, uint32_t)
INTEGERS(uint32_t, uint32_t)
INTEGERS(int64_t, uint64_t)
INTEGERS(uint64_t, uint64_t)

#define TEST(name, T, condition) APART int name##T(T a, T b) { return condition; }
#define REALS(T, f)                                                                              \
    TEST(below, T, !(a >= b)) TEST(most, T, !(a > b)) TEST(above, T, !(a <= b)) TEST(least, T, !(a < b)) \
    TEST(apart, T, islessgreater(a, b)) TEST(near, T, !islessgreater(a, b))                      \
    TEST(unordered, T, isunordered(a, b)) TEST(ordered, T, !isunordered(a, b))                   \
    APART void on_##T(T a, T b) {                                                                \
        note_real(a + b), note_real(a - b), note_real(a * b), note_real(a / b), note_real(-a);   \
        note_real(fmod##f(a, b)), note_real(sqrt##f(a)), note_real(fabs##f(a)), note_real((float)a); \
        note_real(floor##f(a)), note_real(ceil##f(a)), note_real(rint##f(a)), note_real(round##f(a)); \
        note_real(copysign##f(a, b)), note_real(fmax##f(a, b) + 0), note_real(a < b ? a : b);    \
        note_real(nextafter##f(a, b)), note_real(fdim##f(a, b));                                 \
        T whole;                                                                                 \
        note_real(modf##f(a, &whole)), note_real(whole);                                         \
        ORDERS(a, b);                                                                            \
        note(below##T(a, b)), note(most##T(a, b)), note(above##T(a, b)), note(least##T(a, b));   \
        note(apart##T(a, b)), note(near##T(a, b)), note(unordered##T(a, b)), note(ordered##T(a, b)); \
        if (fabs##f(a) < 100) note((int8_t)a), note((int16_t)a), note((int)a), note((int64_t)a); \
        if (a >= 0 && a < 250) note((uint8_t)a);                                                 \
        if (a >= 0 && a < 4e9) note((uint32_t)a);                                                \
        if (a >= 0 && a < 1.8e19) note((uint64_t)a);                                             \
    }

REALS(float, f)
REALS(double, )

/* The last bit of these may differ from clang's, but not between the first round and the last. */
APART void on_functions(double a, double b) {
    note_real(sin(a)), note_real(cosf(a)), note_real(tan(a)), note_real(exp(a)), note_real(exp2f(a)), note_real(log(a));
    note_real(log10f(a)), note_real(pow(a, b)), note_real(powf(a, b)), note_real(atan2(a, b)), note_real(tanhf(a));
    note_real(acos(a)), note_real(expm1(a)), note_real(log1p(a)), note_real(log2(a)), note_real(cbrtf(a));
}

static const uint64_t integers[] = {
    0, 1, 7, 127, 128, 200, 0x7fff, 0x8000, 0x7fffffff, 0x80000000, 0xfffffffe, -1, -7, 0x8080808080808080,
    0x8000000000000401, 0x8000008000000001, 0x7fffffffffffffff};
static const double reals[] = {0, -0.0, 0.5, -2.5, 3, 99.9, 200.7, 3e9, 1e19, 1e-310, 1e300, INFINITY, -INFINITY, NAN};

#define CHECK(name, values)                                                        \
    ({                                                                             \
        uint64_t first = 0;                                                        \
        for (int round = 0; round < 14; round++) {                                 \
            hash = 0;                                                              \
            for (int i = 0; i < COUNT(values); i++)                                \
                for (int j = 0; j < COUNT(values); j++) on_##name(values[i], values[j]); \
            first = round ? first : hash;                                          \
        }                                                                          \
        if (first != hash) printf(#name " changed\n");                             \
        hash;                                                                      \
    })
#define SHOW(name, values) printf(#name " %016lx\n", CHECK(name, values))

int main(void) {
    SHOW(int8_t, integers), SHOW(uint8_t, integers), SHOW(int16_t, integers), SHOW(uint16_t, integers);
    SHOW(int32_t, integers), SHOW(uint32_t, integers), SHOW(int64_t, integers), SHOW(uint64_t, integers);
    SHOW(float, reals), SHOW(double, reals);
    CHECK(functions, reals);
}
