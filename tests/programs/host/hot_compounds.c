// Values that are no scalars, in calls and in loops that run often enough to become JVM bytecode. The output is clang's.
// test: devices host
#include <complex.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline)) static
#define ROUNDS 5000

typedef unsigned __int128 Wide;
typedef struct { float x, y, z; } Triple;
typedef struct { unsigned char r, g, b; } Colour;
typedef struct { char code[7]; } Key;
typedef struct __attribute__((packed)) { uint64_t low : 37; int64_t middle : 31; unsigned high : 20; } Fields;

static uint64_t hash, state = 1;
static void note(uint64_t value) { hash = (hash ^ value) * 0x100000001b3 + (hash >> 29); }
static void note_wide(Wide value) { note(value), note(value >> 64); }
static void show(const char *name) { printf("%s %016lx\n", name, hash), hash = 0; }

/* Of every length, and often all ones or one bit. */
APART uint64_t draw(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    uint64_t bits = __builtin_rotateleft64(state, state >> 58) ^ __builtin_rotateright32(state >> 7, state >> 50);
    return state >> 20 & 3 ? bits >> (state >> 33 & 63) * (state >> 25 & 1) : (state >> 22 & 1 ? -1ul : 1) << (state >> 40 & 63);
}

APART void on_wide(Wide a, Wide b) {
    __int128 c = a, d = b;
    int by = b % 128;
    note_wide(a + b), note_wide(a - b), note_wide(a * b), note_wide(a & b), note_wide((a | 9) ^ b);
    note_wide(a << by), note_wide(a >> by), note_wide(c >> by), note_wide(a < b ? a : b), note_wide((int) b), note_wide((__int128) (int64_t) a * (int64_t) b);
    note(a < b), note(a >= b), note(c < d), note(c >= d), note(a == b);
    note_wide(c > d ? c : d), note_wide(c < 0 ? -a : a), note_wide(a > b ? a - b : 0), note_wide(a + b < a ? -1 : a + b), note_wide(a << by | a >> (-by & 127));
    note(__builtin_popcountg(a)), note(__builtin_clzg(a, 128)), note(__builtin_ctzg(a, 128));
    if (b) note_wide(a / b), note_wide((a ^ 1) % b);
    if (d && d != -1) note_wide(c / d), note_wide((c ^ 1) % d);
}

APART Triple cross(Triple a, Triple b) { return (Triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
APART float complex turn(float complex z, float complex by) { return z * by; }
APART Colour blend(Colour a, Colour b) { return (Colour){a.b, (a.g + b.g) / 2, b.r}; }
APART Key next(Key key, int at) { return key.code[at % 7] += at, key; }

/* Its long double keeps it with the interpreter. */
APART Triple exactly(Triple a, Colour c) { return (Triple){a.z, (long double) a.x / (1 << c.b % 3), a.y}; }

APART double total(const char *kinds, va_list values) {
    double sum = 0;
    for (; *kinds; kinds++) sum = 2 * sum + (*kinds == 'i' ? va_arg(values, int) : *kinds == 'l' ? va_arg(values, long) : va_arg(values, double));
    return sum;
}

APART double twice(char *text, const char *kinds, ...) {
    va_list values, again;
    va_start(values, kinds);
    va_copy(again, values);
    double sum = total(kinds, values);
    vsnprintf(text, 64, "%d %g %ld", again);
    va_end(again), va_end(values);
    return sum;
}

int main(void) {
    for (int i = 0; i < 4 * ROUNDS; i++) {
        Wide a = draw(), b = draw();
        a |= (Wide) draw() * (i % 3 > 0) << 64, b |= (Wide) draw() * (i % 2) << 64;
        on_wide(a, b);
    }
    show("wide");

    Wide product = 1;
    unsigned _BitInt(33) narrow = 1;
    _BitInt(100) broad = -1;
    for (int i = 0; i < ROUNDS; i++) product = product * 1000003 + i, narrow = narrow * 7 + (narrow >> 30), broad = broad / 3 + (i - 4000) * (_BitInt(100)) (1l << 62);
    note_wide(product), note(narrow), note_wide(broad);
    show("carried");

    Triple t = {1, 2, 3};
    float complex z = 1;
    Colour colour = {1, 2, 3};
    Key key = {"abcdef"};
    for (int i = 0; i < ROUNDS; i++) {
        t = exactly(cross((Triple){i % 3, 1, (int) t.y % 5}, (Triple){2, i % 7, 1}), colour);
        z = turn(z, i % 3 ? I : -1);
        colour = blend(colour, (Colour){i, i >> 3, 200});
        key = next(key, i);
        note((int) (t.x + 4 * t.y + 64 * t.z)), note((int) (crealf(z) + 2 * cimagf(z))), note(colour.r + 3 * colour.g + 9 * colour.b), note(key.code[i % 7]);
    }
    note((int) t.x), note((int) cimagf(z)), note(colour.g), note(key.code[6]);
    show("passed");

    static volatile Fields fields[2];
    for (int i = 0; i < ROUNDS; i++) {
        fields[i % 2].low += draw(), fields[i % 2].middle = (int) draw() >> 1, fields[0].high ^= i;
        note(fields[1].low), note(fields[0].middle), note(fields[0].high);
    }
    show("fields");

    for (int i = 0; i < ROUNDS; i++) {
        char text[64];
        note((long) twice(text, "idliiiiiddddddddd", -i, i * 0.5, (long) i << 33, 1, 2, 3, 4, 5, 1., 2., 3., 4., 5., 6., 7., 8., 9.));
        for (char *letter = text; *letter; letter++) note(*letter);
    }
    show("variadic");

    for (int i = 0;; i++) {
        volatile int row[1 + i % 9];
        row[i % 9] = i, note(row[i % 9]);
        if (i < ROUNDS) continue;
        char text[64];
        twice(text, "idl", 1, 2., 3l), note(row[i % 9]);
        break;
    }
    show("rows");

    static _Atomic int small;
    static _Atomic long large;
    static _Atomic short least[2];
    static _Atomic char bytes[4];
    static _Thread_local long own;
    for (int i = 0; i < ROUNDS; i++) {
        int expected = i % 3 ? small : -1;
        long wanted = i % 5 ? large : -1;
        unsigned long size;
        note(atomic_compare_exchange_strong(&small, &expected, i)), note(expected), note(atomic_compare_exchange_strong(&large, &wanted, (long) i << 35)), note(wanted);
        note(small += i), note(small -= 3), note(small |= 64), note(small &= ~1), note(small ^= i), note(atomic_exchange(&small, -i));
        note(large += i), note(large -= 3), note(large |= 64), note(large &= ~1), note(large ^= i), note(atomic_exchange(&large, -i));
        char known = i % 3 ? bytes[i % 4] : 5;
        note(atomic_compare_exchange_strong(&bytes[i % 4], &known, i)), note(known), note(bytes[3] ^= i), note(bytes[1] -= 7), note(atomic_exchange(&bytes[2], i));
        note(least[i % 2] += 300), note(least[1] |= 2), note(least[0] &= ~4), note(own += i), note(__builtin_mul_overflow(draw(), (uint64_t) own, &size)), note(size);
    }
    show("atomic");
}
