#include "check.h"
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

struct __attribute__((packed)) Fields { signed a : 3; unsigned b : 13; signed c : 7; };
struct Wide { long low : 21; unsigned long high : 19; };
typedef unsigned __int128 u128;

OUT_OF_LINE void set(struct Fields *f, struct Wide *w) { f->a = -3, f->b = 8000, f->c = -60, w->low = -5, w->high = 500000; }

static int overflows(long a, long b) {
    long result;
    return __builtin_add_overflow(a, b, &result) + 2 * __builtin_sub_overflow(a, b, &result) + 4 * __builtin_mul_overflow(a, b, &result);
}

CHECKS(
    assert(V(-7) / 2 == -3 && V(-7) % 2 == -1 && V(-7u) / 2 == 2147483644u && V(-7) >> 1 == -4 && V(-7u) >> 28 == 15);
    assert((int) V((signed char) -1) == -1 && (int) V((unsigned char) 255) == 255 && (short) V(70000) == 4464);
    assert(V(-1) < 0 && V(-1u) > 0u && (V(3) > 2) + (V(3) > 1) == 2 && -(V(3) > 2) == -1);
    assert((unsigned long) V(1e19) == 10000000000000000000ul && (double) V(ULONG_MAX) == 0x1p64);
    struct Fields fields[2];
    struct Wide wide;
    set(fields + 1, &wide);
    fields[1].c--;
    assert(fields[1].a == -3 && fields[1].b == 8000 && fields[1].c == -61 && wide.low == -5 && wide.high == 500000);
    assert(V((_BitInt(24)) -8388608) / (_BitInt(24)) 2 == -4194304 && V((unsigned _BitInt(24)) 16777215) + (unsigned _BitInt(24)) 2 == 1);
    assert(abs(V(-4)) == 4 && labs(V(-5L)) == 5 && div(V(7), 2).rem == 1 && ldiv(V(-7L), 2).quot == -3);
    assert(__builtin_popcount(V(0xf0f0u)) == 8 && __builtin_clz(V(1u)) == 31 && __builtin_ctzl(V(1ul << 40)) == 40 && __builtin_ffs(V(8)) == 4);
    assert(__builtin_bswap32(V(0x11223344u)) == 0x44332211 && __builtin_bswap64(V(0x0102030405060708ul)) == 0x0807060504030201);
    assert(__builtin_rotateleft32(V(0x80000001u), V(4)) == 0x18 && __builtin_rotateright8(V(1), V(9)) == 128 && __builtin_rotateleft64(V(5), V(0)) == 5);
    assert(__builtin_bitreverse16(V(1)) == 0x8000);
    assert(__builtin_elementwise_add_sat(V(INT_MAX), 1) == INT_MAX && __builtin_elementwise_sub_sat(V(1u), 2u) == 0);
    assert(overflows(V(LONG_MAX), 1) == 1 && overflows(V(LONG_MIN), 1) == 2 && overflows(V(LONG_MIN), -1) == 5 && overflows(V(-3L), -4) == 0);
    assert(overflows(V(1L << 32), 1L << 31) == 4 && overflows(V(1L << 32), -(1L << 31)) == 0);
    unsigned small;
    unsigned long large;
    assert(__builtin_mul_overflow(V(65536u), 65536u, &small) && __builtin_sub_overflow(V(1u), 2u, &small) && !__builtin_mul_overflow(V(65535u), 65537u, &small));
    assert(__builtin_mul_overflow(V(1ul << 32), 1ul << 32, &large) && __builtin_add_overflow(V(ULONG_MAX), 1ul, &large) && large == 0);
    assert((__int128) V(-3L) * V(5L) == -15 && (long) ((__int128) V(-3L) * V(5L) >> 64) == -1 && (__int128) V(3) - V(5) < 0);
    u128 product = (u128) V(0xdeadbeefcafebabeul) * V(0xfedcba9876543210ul);
    assert((uint64_t) (product >> 64) == 0xddb06310dc4c1a9f && (uint64_t) product == 0xa29bb71b4abcc7e0);
    assert((uint64_t) ((product + product - 1) >> V(65)) == 0x5db06310dc4c1a9f && (product << V(3)) >> 3 < product && (__int128) V(-8L) >> V(70) == -1)
)
