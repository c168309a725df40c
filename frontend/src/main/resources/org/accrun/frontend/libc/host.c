/* What host code needs and Sulong lacks. A program gets only the functions that it uses. */
#define AT_CHECK
#include "portable.c"
#include "watch.c"
#include "fortran.c"

#include <err.h>
#include <float.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <threads.h>

/* The operators for over-aligned types. The others are tracked inside libc++, which uses them too. */
#define NEW(name, parameters, ...) \
    void *name parameters;         \
    void *__accrun_tracked_##name parameters { return allocated(name(__VA_ARGS__), bytes); }

#define DELETE(name, parameters, ...) \
    void name parameters;             \
    void __accrun_tracked_##name parameters { freed(address), name(__VA_ARGS__); }

#define OPERATORS(new, delete)                                                                      \
    NEW(new##mSt11align_val_t, (size_t bytes, size_t to), bytes, to)                                \
    DELETE(delete##PvSt11align_val_t, (void *address, size_t to), address, to)                      \
    DELETE(delete##PvmSt11align_val_t, (void *address, size_t bytes, size_t to), address, bytes, to)

OPERATORS(_Znw, _Zdl)
OPERATORS(_Zna, _Zda)

/* The runtime counts the threads that run host code. */

void __accrun_pause(void);
void __accrun_resume(void);

struct thread { void *(*function)(void *), *argument; };

static void *run_thread(void *boxed) {
    struct thread thread = *(struct thread *) boxed;
    free(boxed);
    void *result = thread.function(thread.argument);
    __accrun_pause();
    return result;
}

int __accrun_tracked_pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
    struct thread *thread = malloc(sizeof *thread);
    if (!thread) return 11; // EAGAIN
    *thread = (struct thread){function, argument};
    __accrun_resume();
    int error = pthread_create(id, attributes, run_thread, thread);
    if (error) __accrun_pause(), free(thread);
    return error;
}

/* glibc would start C11's threads behind Sulong's back, and take their numbers for addresses. They are POSIX's here. */

struct c11_thread { int (*function)(void *); void *argument; };

static void *run_c11_thread(void *boxed) {
    struct c11_thread thread = *(struct c11_thread *) boxed;
    free(boxed);
    return (void *) (intptr_t) thread.function(thread.argument);
}

#define CREATE_C11_THREAD(name, create)                               \
    int name(thrd_t *id, int (*function)(void *), void *argument) {   \
        struct c11_thread *thread = malloc(sizeof *thread);           \
        if (!thread) return thrd_nomem;                               \
        *thread = (struct c11_thread){function, argument};            \
        if (!create(id, NULL, run_c11_thread, thread)) return thrd_success; \
        free(thread);                                                 \
        return thrd_error;                                            \
    }

CREATE_C11_THREAD(thrd_create, pthread_create)
CREATE_C11_THREAD(__accrun_tracked_thrd_create, __accrun_tracked_pthread_create)

int thrd_join(thrd_t id, int *result) {
    void *returned;
    if (pthread_join(id, &returned)) return thrd_error;
    if (result) *result = (intptr_t) returned;
    return thrd_success;
}

void thrd_exit(int result) { pthread_exit((void *) (intptr_t) result); }
int thrd_detach(thrd_t id) { return pthread_detach(id) ? thrd_error : thrd_success; }
thrd_t thrd_current(void) { return pthread_self(); }

int tss_create(tss_t *key, tss_dtor_t destructor) { return pthread_key_create(key, destructor) ? thrd_error : thrd_success; }
void tss_delete(tss_t key) { pthread_key_delete(key); }
void *tss_get(tss_t key) { return pthread_getspecific(key); }
int tss_set(tss_t key, void *value) { return pthread_setspecific(key, value) ? thrd_error : thrd_success; }

void __accrun_free_at_end(void *address);

/* The storage of a large global, `offset` bytes into a page. */
void __accrun_allocate_global(void **address, size_t bytes, size_t offset) {
    char *storage = calloc(bytes + 4096, 1);
    if (!storage) {
        fprintf(stderr, "accrun: error: there is not enough memory for a global array of %zu bytes\n", bytes);
        exit(1);
    }
    __accrun_free_at_end(storage);
    *address = storage + ((offset - (uintptr_t) storage) & 4095);
}

/* Sulong's qsort is several times slower than glibc's, and orders equal elements otherwise. This merge sort keeps their order, as glibc's does. */

static void move_element(char *to, const char *from, size_t size) {
    if (size == 4) __builtin_memcpy(to, from, 4);
    else if (size == 8) __builtin_memcpy(to, from, 8);
    else __builtin_memcpy(to, from, size);
}

static void merge_sort(char *base, size_t count, size_t size, int (*compare)(const void *, const void *), char *spare) {
    if (count < 2) return;
    char *middle = base + count / 2 * size, *end = base + count * size, *left = base, *right = middle, *to = spare;
    merge_sort(base, count / 2, size, compare, spare);
    merge_sort(middle, count - count / 2, size, compare, spare);
    for (; left < middle && right < end; to += size) {
        if (compare(left, right) <= 0) move_element(to, left, size), left += size;
        else move_element(to, right, size), right += size;
    }
    __builtin_memmove(base + (to - spare), left, middle - left);
    __builtin_memcpy(base, spare, to - spare);
}

void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    char *spare = malloc(count * size + 1);
    if (!spare) {
        fprintf(stderr, "accrun: error: there is not enough memory for qsort to sort %zu bytes\n", count * size);
        exit(1);
    }
    merge_sort(base, count, size, compare, spare);
    free(spare);
}

/* Intrinsics that Sulong lacks, or computes otherwise than libm does. */

/* Sulong answers to the names log2 and ldexp itself, inexactly. These are other names of libm's own functions. */
float LOG2_f32(float x) __asm__("log2f32");
double LOG2_f64(double x) __asm__("log2f64");
long double LOG2_f80(long double x) __asm__("log2l");

#define FROM_LIBM(T, suffix, type)                                                                  \
    T __accrun_llvm_trunc_##type(T x) { return x < 0 ? __builtin_ceil##suffix(x) : __builtin_floor##suffix(x); } \
    T __accrun_llvm_round_##type(T x) {                                                             \
        T size = __builtin_fabs##suffix(x), whole = __builtin_floor##suffix(size);                  \
        return __builtin_copysign##suffix(size - whole >= (T) 0.5 ? whole + 1 : whole, x);          \
    }                                                                                               \
    T __accrun_llvm_log2_##type(T x) { return LOG2_##type(x); }                                     \
    T ldexp##suffix(T x, int n) { return scalbn##suffix(x, n); }                                    \
    T modf##suffix(T x, T *whole) {                                                                 \
        *whole = __accrun_llvm_trunc_##type(x);                                                     \
        return __builtin_copysign##suffix(x == *whole ? 0 : x - *whole, x);                         \
    }                                                                                               \
    T __accrun_llvm_pow_##type(T x, T y) { return x == 1 ? 1 : __builtin_pow##suffix(x, y); }       \
    T __accrun_llvm_nearbyint_##type(T x) { return __builtin_rint##suffix(x); }                     \
    T __accrun_llvm_roundeven_##type(T x) { return __builtin_rint##suffix(x); }                     \
    T __accrun_llvm_fma_##type(T x, T y, T z) { return fma##suffix(x, y, z); }                      \
    T __accrun_llvm_maxnum_##type(T x, T y) { return x > y || y != y ? x : y; }                     \
    T __accrun_llvm_minnum_##type(T x, T y) { return x < y || y != y ? x : y; }                     \
    T __accrun_llvm_tan_##type(T x) { return tan##suffix(x); }                                      \
    T __accrun_llvm_asin_##type(T x) { return asin##suffix(x); }                                    \
    T __accrun_llvm_acos_##type(T x) { return acos##suffix(x); }                                    \
    T __accrun_llvm_atan_##type(T x) { return atan##suffix(x); }                                    \
    T __accrun_llvm_sinh_##type(T x) { return sinh##suffix(x); }                                    \
    T __accrun_llvm_cosh_##type(T x) { return cosh##suffix(x); }                                    \
    T __accrun_llvm_tanh_##type(T x) { return tanh##suffix(x); }

FROM_LIBM(float, f, f32)
FROM_LIBM(double, , f64)
FROM_LIBM(long double, l, f80)

#define NARROW_COUNTS(n, U)                                                                         \
    U __accrun_llvm_ctpop_i##n(U x) { return __builtin_popcount(x); }                               \
    U __accrun_llvm_ctlz_i##n(U x, _Bool nonzero) { return x ? __builtin_clz(x) - (32 - n) : n; }   \
    U __accrun_llvm_cttz_i##n(U x, _Bool nonzero) { return __builtin_ctz(x | 1u << n); }

NARROW_COUNTS(8, uint8_t)
NARROW_COUNTS(16, uint16_t)

/* The mask has two bits for NaN, and then one for each class from minus infinity up to infinity. */
#define CLASSIFY(T, suffix, type, least_normal)                                                     \
    T __accrun_frexp_##type(T x, int *exponent) { return frexp##suffix(x, exponent); }              \
    _Bool __accrun_llvm_is_fpclass_##type(T x, int mask) {                                          \
        if (x != x) return mask & 3;                                                                \
        T size = __builtin_fabs##suffix(x);                                                         \
        int rank = size == INFINITY ? 3 : size >= least_normal ? 2 : size > 0;                      \
        return mask >> (__builtin_copysign##suffix(1, x) < 0 ? 5 - rank : 6 + rank) & 1;            \
    }

CLASSIFY(float, f, f32, FLT_MIN)
CLASSIFY(double, , f64, DBL_MIN)
CLASSIFY(long double, l, f80, LDBL_MIN)

/* Conversions of 128-bit integers. A narrow type is rounded once, from the top 64 bits with a last bit that stands for the rest. */
#define WIDE_CONVERSIONS(T, suffix, type)                                                           \
    T __accrun_wide_to_##type(uint64_t low, uint64_t high, int is_signed) {                         \
        int sign = is_signed && high >> 63 ? -1 : 1;                                                \
        if (sign < 0) low = -low, high = ~high + !low;                                              \
        if (!high || sizeof(T) > 8) return sign * ((T) high * (T) 0x1p64 + (T) low);                \
        int spare = __builtin_clzl(high);                                                           \
        uint64_t top = high << spare | low >> 1 >> (63 - spare) | (low << spare != 0);              \
        return sign * scalbn##suffix(top, 64 - spare);                                              \
    }                                                                                               \
    uint64_t __accrun_half_of_##type(T x, int upper) {                                              \
        T size = __builtin_fabs##suffix(x);                                                         \
        uint64_t high = size * (T) 0x1p-64, low = size - (T) high * (T) 0x1p64;                     \
        return x < 0 ? (upper ? ~high + !low : -low) : upper ? high : low;                          \
    }

WIDE_CONVERSIONS(float, f, float)
WIDE_CONVERSIONS(double, , double)
WIDE_CONVERSIONS(long double, l, x86_fp80)

/* Atomic operations. A function named __accrun_atomic_OP_TYPE stands in for `atomicrmw OP` on that type. */

#define UPDATE(name, T, Bits, result)                                                               \
    T __accrun_atomic_##name(Bits *address, T operand) {                                            \
        union { Bits bits; T value; } old = {*(volatile Bits *) address}, new;                      \
        do new.value = (result);                                                                    \
        while (!__atomic_compare_exchange_n(address, &old.bits, new.bits, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)); \
        return old.value;                                                                           \
    }

#define REAL_UPDATES(T, Bits)                                                                       \
    UPDATE(fadd_##T, T, Bits, old.value + operand)                                                  \
    UPDATE(fsub_##T, T, Bits, old.value - operand)                                                  \
    UPDATE(xchg_##T, T, Bits, operand)                                                              \
    UPDATE(fmax_##T, T, Bits, old.value > operand || operand != operand ? old.value : operand)      \
    UPDATE(fmin_##T, T, Bits, old.value < operand || operand != operand ? old.value : operand)

#define INTEGER_UPDATES(n)                                                                          \
    UPDATE(max_i##n, int##n##_t, int##n##_t, old.value > operand ? old.value : operand)             \
    UPDATE(min_i##n, int##n##_t, int##n##_t, old.value < operand ? old.value : operand)             \
    UPDATE(umax_i##n, uint##n##_t, int##n##_t, old.value > operand ? old.value : operand)           \
    UPDATE(umin_i##n, uint##n##_t, int##n##_t, old.value < operand ? old.value : operand)

REAL_UPDATES(float, int32_t)
REAL_UPDATES(double, int64_t)
INTEGER_UPDATES(8)
INTEGER_UPDATES(16)
INTEGER_UPDATES(32)
INTEGER_UPDATES(64)

/* libatomic's functions for what is too wide for the processor. Their names are reserved, hence the labels. */

void wide_load(size_t bytes, void *address, void *result, int order) __asm__("__atomic_load");
void wide_store(size_t bytes, void *address, void *value, int order) __asm__("__atomic_store");
_Bool wide_swap(size_t bytes, void *address, void *expected, void *value, int order, int otherwise)
    __asm__("__atomic_compare_exchange");

static int busy;

static void lock(void) {
    while (__atomic_exchange_n(&busy, 1, __ATOMIC_SEQ_CST)) {}
}

static void unlock(void) { __atomic_exchange_n(&busy, 0, __ATOMIC_SEQ_CST); }

void wide_load(size_t bytes, void *address, void *result, int order) { lock(), memcpy(result, address, bytes), unlock(); }
void wide_store(size_t bytes, void *address, void *value, int order) { lock(), memcpy(address, value, bytes), unlock(); }

_Bool wide_swap(size_t bytes, void *address, void *expected, void *value, int order, int otherwise) {
    lock();
    _Bool same = memcmp(address, expected, bytes) == 0;
    memcpy(same ? address : expected, same ? value : address, bytes);
    unlock();
    return same;
}

/* Sulong would take a trap for a call of exit. */
void __accrun_llvm_trap(void) { abort(); }

/* libc's other ways out of a program would end the whole JVM, where Sulong's exit and _Exit end only the program. */

static void (*quick_handlers[32])(void);
static int quick_count;

int at_quick_exit(void (*handler)(void)) {
    if (quick_count == sizeof quick_handlers / sizeof *quick_handlers) return -1;
    quick_handlers[quick_count++] = handler;
    return 0;
}

void quick_exit(int status) {
    while (quick_count) quick_handlers[--quick_count]();
    _Exit(status);
}

#define WARN_AND_EXIT(suffix)                                                                       \
    void verr##suffix(int status, const char *format, va_list values) {                             \
        vwarn##suffix(format, values);                                                              \
        exit(status);                                                                               \
    }                                                                                               \
    void err##suffix(int status, const char *format, ...) {                                         \
        va_list values;                                                                             \
        va_start(values, format);                                                                   \
        vwarn##suffix(format, values);                                                              \
        exit(status);                                                                               \
    }

WARN_AND_EXIT()
WARN_AND_EXIT(x)
