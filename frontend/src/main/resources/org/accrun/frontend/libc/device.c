/* The part of libc, of OpenACC and of OpenMP that regions may call. It is lifted with them, and never runs on the host.
 * The libm functions that are called here and defined nowhere are operations of the kernel IR. Nothing here may have a
 * global variable, because the host program would not have it. */
#include "portable.c"

#include <limits.h>

/* The lifter turns these into questions to the device. */
int __accrun_device_type(void);
int __accrun_group_index(void);
int __accrun_group_count(void);

enum { DEVICE_DEFAULT = 1, DEVICE_HOST = 2, DEVICE_NOT_HOST = 3, DEVICE_CURRENT = 10 };

int acc_on_device(int type) {
    int here = __accrun_device_type();
    return type == DEVICE_NOT_HOST ? here != DEVICE_HOST : type == here || type == DEVICE_DEFAULT || type == DEVICE_CURRENT;
}

int omp_get_thread_num(void) { return __accrun_group_index(); }
int omp_get_num_threads(void) { return __accrun_group_count(); }
int omp_in_parallel(void) { return __accrun_group_count() > 1; }
void __kmpc_flush(void *location) {}

/* Atomic operations on what is wider than a word, which no device has. The compiler knows these by their names, and
 * runs in order the iterations that could meet in them. The one true atomic store shows it what is updated. */

void wide_load(size_t bytes, uint32_t *address, uint32_t *result, int order) __asm__("__atomic_load");
void wide_store(size_t bytes, uint32_t *address, uint32_t *value, int order) __asm__("__atomic_store");
_Bool wide_replace(size_t bytes, uint32_t *address, uint32_t *expected, uint32_t *value, int order, int otherwise)
    __asm__("__atomic_compare_exchange");

void wide_load(size_t bytes, uint32_t *address, uint32_t *result, int order) {
    for (size_t i = 0; i < bytes / 4; i++) result[i] = address[i];
}

void wide_store(size_t bytes, uint32_t *address, uint32_t *value, int order) {
    __atomic_store_n(address, *value, __ATOMIC_RELAXED);
    for (size_t i = 1; i < bytes / 4; i++) address[i] = value[i];
}

_Bool wide_replace(size_t bytes, uint32_t *address, uint32_t *expected, uint32_t *value, int order, int otherwise) {
    uint32_t differences = 0;
    for (size_t i = 0; i < bytes / 4; i++) differences |= address[i] ^ expected[i];
    if (differences != 0) {
        wide_load(bytes, address, expected, otherwise);
        return 0;
    }
    wide_store(bytes, address, value, order);
    return 1;
}

/* libstdc++ keeps the steps through a std::map or std::set out of its headers. The node that stands for the end is the
 * red parent of the root, and its children are the first node and the last. */

struct node { int black; struct node *parent, *child[2]; };

__attribute__((always_inline)) static inline struct node *neighbour(struct node *node, int side) {
    if (node->child[side]) {
        for (node = node->child[side]; node->child[!side];) node = node->child[!side];
        return node;
    }
    while (node->parent->parent != node && node == node->parent->child[side]) node = node->parent;
    return node->parent;
}

#define TREE_STEPS(parameter)                                                                            \
    struct node *_ZSt18_Rb_tree_increment##parameter(struct node *node) { return neighbour(node, 1); }   \
    struct node *_ZSt18_Rb_tree_decrement##parameter(struct node *node) {                                \
        return !node->black && node->parent->parent == node ? node->child[1] : neighbour(node, 0);       \
    }

TREE_STEPS(PSt18_Rb_tree_node_base)
TREE_STEPS(PKSt18_Rb_tree_node_base)

/* stdlib.h and ctype.h */

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return labs(x); }
int ffs(int x) { return __builtin_ffs(x); }

int isdigit(int c) { return c >= '0' && c <= '9'; }
int islower(int c) { return c >= 'a' && c <= 'z'; }
int isupper(int c) { return c >= 'A' && c <= 'Z'; }
int isalpha(int c) { return islower(c) || isupper(c); }
int isalnum(int c) { return isalpha(c) || isdigit(c); }
int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
int tolower(int c) { return isupper(c) ? c - 'A' + 'a' : c; }
int toupper(int c) { return islower(c) ? c - 'a' + 'A' : c; }

/* string.h */

void *memcpy(void *to, const void *from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
void *memmove(void *to, const void *from, size_t bytes) { return __builtin_memmove(to, from, bytes); }
void *memset(void *to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

int memcmp(const void *left, const void *right, size_t bytes) {
    const unsigned char *a = left, *b = right;
    for (size_t i = 0; i < bytes; i++)
        if (a[i] != b[i]) return a[i] - b[i];
    return 0;
}

void *memchr(const void *start, int value, size_t bytes) {
    const unsigned char *s = start;
    for (size_t i = 0; i < bytes; i++)
        if (s[i] == (unsigned char) value) return (void *) (s + i);
    return 0;
}

size_t strnlen(const char *s, size_t most) {
    size_t length = 0;
    while (length < most && s[length]) length++;
    return length;
}

int strncmp(const char *a, const char *b, size_t most) {
    for (size_t i = 0; i < most; i++)
        if (a[i] != b[i] || !a[i]) return (unsigned char) a[i] - (unsigned char) b[i];
    return 0;
}

size_t strlen(const char *s) { return strnlen(s, SIZE_MAX); }
int strcmp(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }
char *strchr(const char *s, int c) { return memchr(s, c, strlen(s) + 1); }
char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }
char *strcat(char *to, const char *from) { return strcpy(to + strlen(to), from), to; }

char *strncpy(char *to, const char *from, size_t bytes) {
    size_t length = strnlen(from, bytes);
    memset(to + length, 0, bytes - length);
    return memcpy(to, from, length);
}

/* What libc++ leaves to libraries: std::find on 32-bit integers, and std::sort on numbers. */

wchar_t *wmemchr(const wchar_t *start, wchar_t value, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (start[i] == value) return (wchar_t *) (start + i);
    return 0;
}

/* A heap sort: the first turns build the heap, and each later one moves its top to the end. */
#define SORT(T, code)                                                                                    \
    void _ZNSt3__16__sortIRNS_6__lessI##code##code##EEP##code##EEvT0_S5_T_(T *a, T *end, void *less) {   \
        for (long size = end - a, unbuilt = size / 2; size > 1;) {                                       \
            long hole = unbuilt > 0 ? --unbuilt : -1;                                                    \
            T value = a[hole < 0 ? --size : hole];                                                       \
            if (hole < 0) a[size] = a[hole = 0];                                                         \
            for (long child; (child = 2 * hole + 1) < size; hole = child) {                              \
                child += child + 1 < size && a[child] < a[child + 1];                                    \
                if (!(value < a[child])) break;                                                          \
                a[hole] = a[child];                                                                      \
            }                                                                                            \
            a[hole] = value;                                                                             \
        }                                                                                                \
    }

SORT(char, c) SORT(signed char, a) SORT(unsigned char, h) SORT(short, s) SORT(unsigned short, t) SORT(int, i) SORT(unsigned, j)
SORT(long, l) SORT(unsigned long, m) SORT(long long, x) SORT(unsigned long long, y) SORT(float, f) SORT(double, d)

/* math.h */

typedef union { double value; int64_t bits; } Double;
typedef union { float value; int32_t bits; } Float;

static double two_to(int n) { return (Double){.bits = (int64_t) (n + 1023) << 52}.value; }

/* Steps down stop 53 bits short of the subnormal numbers, so that only the last product rounds. */
static double scaled(double x, int n) {
    if (n > 1023) x *= 0x1p1023, n -= 1023;
    if (n > 1023) x *= 0x1p1023, n -= 1023;
    if (n < -1022) x *= 0x1p-969, n += 969;
    if (n < -1022) x *= 0x1p-969, n += 969;
    return x * two_to(n > 1023 ? 1023 : n < -1022 ? -1022 : n);
}

static int exponent_of(double x) {
    if (x == 0 || x != x) return INT_MIN;
    if (__builtin_isinf(x)) return INT_MAX;
    int subnormal = fabs(x) < 0x1p-1022;
    return (int) ((Double){subnormal ? x * 0x1p64 : x}.bits >> 52 & 0x7ff) - 1023 - 64 * subnormal;
}

static double fraction(double x, int *exponent) {
    *exponent = x != 0 && __builtin_isfinite(x) ? exponent_of(x) + 1 : 0;
    return scaled(x, -*exponent);
}

static double whole_power(double x, int n) {
    double result = 1;
    for (unsigned rest = n < 0 ? -(unsigned) n : n; rest; rest >>= 1, x *= x)
        if (rest & 1) result *= x;
    return n < 0 ? 1 / result : result;
}

#define REAL_FUNCTIONS(T, suffix, type)                                                                  \
    T ldexp##suffix(T x, int n) { return scaled(x, n); }                                                 \
    T scalbn##suffix(T x, int n) { return scaled(x, n); }                                                \
    T frexp##suffix(T x, int *exponent) { return fraction(x, exponent); }                                \
    int ilogb##suffix(T x) { return exponent_of(x); }                                                    \
    T logb##suffix(T x) { return x == 0 ? -INFINITY : __builtin_isfinite(x) ? exponent_of(x) : x * x; }  \
    long lround##suffix(T x) { return round##suffix(x); }                                                \
    long long llround##suffix(T x) { return round##suffix(x); }                                          \
    long lrint##suffix(T x) { return rint##suffix(x); }                                                  \
    long long llrint##suffix(T x) { return rint##suffix(x); }                                            \
    T fdim##suffix(T x, T y) { return x <= y ? 0 : x - y; }                                              \
    T exp10##suffix(T x) { return pow##suffix(10, x); }                                                  \
    void sincos##suffix(T x, T *s, T *c) { *s = sin##suffix(x), *c = cos##suffix(x); }                   \
    T __accrun_llvm_powi_##type##_i32(T x, int n) { return whole_power(x, n); }                          \
    T modf##suffix(T x, T *whole) {                                                                      \
        *whole = trunc##suffix(x);                                                                       \
        return copysign##suffix(__builtin_isinf(x) ? 0 : x - *whole, x);                                 \
    }

REAL_FUNCTIONS(float, f, f32)
REAL_FUNCTIONS(double, , f64)
REAL_FUNCTIONS(long double, l, f80)

#define NEXT_AFTER(name, T, Union)                                                                       \
    T name(T x, T toward) {                                                                              \
        if (x != x || toward != toward) return x + toward;                                               \
        if (x == toward) return toward;                                                                  \
        if (x == 0) return copysign((Union){.bits = 1}.value, toward);                                   \
        return (Union){.bits = (Union){x}.bits + ((x < toward) == (x > 0) ? 1 : -1)}.value;              \
    }

NEXT_AFTER(nextafter, double, Double)
NEXT_AFTER(nextafterf, float, Float)

#define REMQUO(T, suffix)                                                                                \
    T scalbln##suffix(T x, long n) { return scaled(x, n > 5000 ? 5000 : n < -5000 ? -5000 : n); }        \
    T nan##suffix(const char *tag) { return NAN; }                                                       \
    T remquo##suffix(T x, T y, int *quotient) {                                                          \
        double rest = remainder(x, y), part = fmod(x, 8.0 * y);                                          \
        int low = rest == rest ? rint(part / y - rest / y) : 0;                                          \
        return *quotient = low % 8, rest;                                                                \
    }

REMQUO(float, f)
REMQUO(double, )

#include "bessel.c"

/* What flang leaves to its library. */

#define FORTRAN_REALS(T, suffix, kind, DIGITS, LEAST)                                                    \
    T _FortranAModReal##kind(T a, T p, const char *file, int line) { return fmod##suffix(a, p); }        \
    T _FortranAModuloReal##kind(T a, T p, const char *file, int line) {                                  \
        T rest = fmod##suffix(a, p);                                                                     \
        return rest != 0 && (rest < 0) != (p < 0) ? rest + p : rest;                                     \
    }                                                                                                    \
    T _FortranAFPow##kind##i(T x, int n) { return whole_power(x, n); }                                   \
    T _FortranAFPow##kind##k(T x, long n) { return pow(x, n); }                                          \
    int _FortranAExponent##kind##_4(T x) { return x == 0 ? 0 : __builtin_isfinite(x) ? exponent_of(x) + 1 : INT_MAX; } \
    T _FortranAFraction##kind(T x) { return __builtin_isinf(x) ? NAN : fraction(x, &(int){0}); }         \
    T _FortranAScale##kind(T x, long n) { return scalbln##suffix(x, n); }                                \
    T _FortranASetExponent##kind(T x, long n) { return scalbln##suffix(_FortranAFraction##kind(x), n); } \
    T _FortranASpacing##kind(T x) { return !__builtin_isfinite(x) ? NAN : x == 0 ? LEAST : fmax(scaled(1, exponent_of(x) + 1 - DIGITS), LEAST); }

FORTRAN_REALS(float, f, 4, 24, 0x1p-126)
FORTRAN_REALS(double, , 8, 53, 0x1p-1022)

struct descriptor { void *address; long element_bytes; int version; unsigned char rank, rest[3]; struct { long bound, extent, stride; } dimensions[]; };

_Bool _FortranAIsContiguous(const struct descriptor *array) {
    long dense = array->element_bytes, gaps = 0;
    for (int d = 0; d < array->rank; dense *= array->dimensions[d++].extent)
        gaps |= array->dimensions[d].extent > 1 && array->dimensions[d].stride != dense;
    return !gaps || !dense;
}

long _FortranASizeDim(const struct descriptor *array, int d, const char *file, int line) { return array->dimensions[d - 1].extent; }

long _FortranALboundDim(const struct descriptor *array, int d, const char *file, int line) {
    return array->dimensions[d - 1].extent ? array->dimensions[d - 1].bound : 1;
}

size_t _FortranAIndex1(const char *text, size_t length, const char *part, size_t part_length, _Bool back) {
    size_t found = 0;
    for (size_t at = 0; at + part_length <= length && (back || !found); at++) {
        size_t same = 0;
        while (same < part_length && text[at + same] == part[same]) same++;
        if (same == part_length) found = at + 1;
    }
    return found;
}

static inline __attribute__((always_inline)) size_t place_of(_Bool member, const char *text, size_t length, const char *set, size_t count, _Bool back) {
    size_t found = 0;
    for (size_t at = 0; at < length && (back || !found); at++) {
        _Bool in_set = 0;
        for (size_t i = 0; i < count; i++) in_set |= set[i] == text[at];
        if (in_set == member) found = at + 1;
    }
    return found;
}

size_t _FortranAScan1(const char *text, size_t length, const char *set, size_t count, _Bool back) { return place_of(1, text, length, set, count, back); }
size_t _FortranAVerify1(const char *text, size_t length, const char *set, size_t count, _Bool back) { return place_of(0, text, length, set, count, back); }

/* The shorter string counts as padded with blanks. */
int _FortranACharacterCompareScalar1(const unsigned char *a, const unsigned char *b, size_t a_length, size_t b_length) {
    for (size_t i = 0; i < a_length || i < b_length; i++) {
        int left = i < a_length ? a[i] : ' ', right = i < b_length ? b[i] : ' ';
        if (left != right) return left < right ? -1 : 1;
    }
    return 0;
}

/* Intrinsics on integers. */

uint16_t __accrun_llvm_bswap_i16(uint16_t x) { return x << 8 | x >> 8; }
uint32_t __accrun_llvm_bswap_i32(uint32_t x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }

uint64_t __accrun_llvm_bswap_i64(uint64_t x) {
    return (uint64_t) __accrun_llvm_bswap_i32(x) << 32 | __accrun_llvm_bswap_i32(x >> 32);
}

#define INTEGER_INTRINSICS(n, S, U)                                                                      \
    U __accrun_llvm_uadd_sat_i##n(U a, U b) { return (U) (a + b) < a ? UINT##n##_MAX : a + b; }          \
    U __accrun_llvm_usub_sat_i##n(U a, U b) { return a < b ? 0 : a - b; }                                \
    S __accrun_llvm_sadd_sat_i##n(S a, S b) {                                                            \
        S sum;                                                                                           \
        return !__builtin_add_overflow(a, b, &sum) ? sum : a < 0 ? INT##n##_MIN : INT##n##_MAX;          \
    }                                                                                                    \
    S __accrun_llvm_ssub_sat_i##n(S a, S b) {                                                            \
        S difference;                                                                                    \
        return !__builtin_sub_overflow(a, b, &difference) ? difference : a < 0 ? INT##n##_MIN : INT##n##_MAX; \
    }

INTEGER_INTRINSICS(8, int8_t, uint8_t)
INTEGER_INTRINSICS(16, int16_t, uint16_t)
INTEGER_INTRINSICS(32, int32_t, uint32_t)
INTEGER_INTRINSICS(64, int64_t, uint64_t)
