/* Random regions. Each case prints its seed and a digest of its results. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CASE __attribute__((noinline)) static void

static unsigned long state;
static void *blocks[16];
static int block_count;

static void digest(long value) { state = (state ^ state >> 29 ^ value) * 0x100000001b3ul + 1; }

static long noise(unsigned long x) {
    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15ul;
    return (x ^ x >> 29) * 0xbf58476d1ce4e5b9ul;
}

static int opaque(volatile int value) { return value; }

static void *storage(int count, int size) { return blocks[block_count++] = calloc(count, size); }

static int *permutation(int count) {
    int *order = storage(count, sizeof *order);
    for (int i = 0; i < count; i++) {
        int j = ((unsigned long)noise(i + 1) >> 20) % (i + 1);
        order[i] = order[j], order[j] = i;
    }
    return order;
}

#define FOR_TYPE(name, type)                                                                                     \
    __attribute__((noinline)) void fill_##name(type *first, int count, long step, long limit, int seed) {        \
        for (int i = 0; i < count; i++) *(type *)((char *)first + i * step) = noise(i * 1000 + seed) / 7 % limit; \
    }                                                                                                            \
    __attribute__((noinline)) void digest_##name(type *first, int count, long step) {                            \
        for (int i = 0; i < count; i++) digest(*(type *)((char *)first + i * step));                             \
    }
FOR_TYPE(c, signed char) FOR_TYPE(s, short) FOR_TYPE(i, int) FOR_TYPE(l, long) FOR_TYPE(f, float) FOR_TYPE(d, double)
#define BY_TYPE(op, x)                                                                                           \
    _Generic(x, signed char: op##c, unsigned char: op##c, short: op##s, unsigned short: op##s, int: op##i,       \
             unsigned: op##i, long: op##l, unsigned long: op##l, float: op##f, double: op##d)
#define FILL(first, ...) BY_TYPE(fill_, first)((void *)&first, __VA_ARGS__)
#define DIGEST(first, ...) BY_TYPE(digest_, first)((void *)&first, __VA_ARGS__)

static void finish(long seed) {
    printf("seed %ld: %016lx\n", seed, state);
    fflush(stdout);
    state = 0;
    while (block_count > 0) free(blocks[--block_count]);
}
