// Control flow, memory and every kind of call, in code that becomes JVM bytecode midway. The output is clang's.
// test: devices host
// test: env ACCRUN_JAVA_OPTIONS=-Dpolyglot.log.openacc.host.level=FINE
// test: stderr a loop of rotate is bytecode
// test: stderr function by_value is bytecode
// test: stderr function extended stays with Sulong
#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
enum { OFTEN = 5000 };

typedef struct { double real; int count; } Pair;
typedef struct { long cells[5]; char tag[3]; } Big;

APART Pair pair(int i) { return (Pair){i * 0.5, -i}; }
APART long by_value(Big big, int i) { return big.cells[i % 5] += big.tag[i % 3]; }
APART long double extended(int i) { return i / 4.0L; }
APART int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
APART long from_list(int count, va_list list) { return count ? va_arg(list, int) * 3 + from_list(count - 1, list) : 0; }

APART long variadic(int count, ...) {
    va_list list;
    va_start(list, count);
    long sum = from_list(count, list);
    va_end(list);
    return sum;
}

APART long rotate(long a, long b, long c, int n) {
    for (int i = 0; i < n; i++) {
        long t = a;
        a = b, b = c, c = t;
        if (a + i == 4321) return b * 1000 + i;
        if (c == -i) break;
    }
    return a * 100 + b * 10 + c;
}

APART long jump_into_loop(int i, int n) {
    long sum = 0;
    if (i & 1) goto inside;
    for (; i < n; i++) {
        sum = sum * 3 % 1001;
    inside:
        sum += i;
    }
    return sum;
}

APART long on_stack(int n) {
    long sum = 0;
    for (int k = 1; k <= 3; k++) {
        _Alignas(64) volatile char cells[n % 9 * k + 1];
        cells[n % 9 * k] = k;
        sum += variadic(2, n, k) + cells[n % 9 * k] + (uintptr_t)cells % 64;
    }
    return sum;
}

static int twice(int x) { return 2 * x; }
static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
int (*volatile functions[])(int) = {twice, abs, isdigit, fibonacci};
char first[1 << 20], second[1 << 20];
_Alignas(1024) char third[1 << 20];
char *volatile placed;
long *cursor, total;
_Thread_local long own;
atomic_long shared;
atomic_int go;

static void *count(void *unused) {
    while (!go) {}
    for (int i = 0; i < OFTEN; i++) {
        own += twice(i), shared++;
        long seen = shared;
        while (!atomic_compare_exchange_weak(&shared, &seen, seen + 2)) {}
    }
    return (void *)own;
}

int main(void) {
    long sum = 0;
    Big big = {{1, 2, 3, 4, 5}, "ab"};
    cursor = &total;
    for (int i = 0; i < OFTEN; i++) {
        Pair p = pair(i);
        sum += p.real + p.count + by_value(big, i) + on_stack(i) + jump_into_loop(i % 7, 9) + functions[i % 4](i % 11);
        *cursor += functions[i % 4] == twice;
    }
    for (int i = 0; i < OFTEN; i++) sum += extended(i) + pair(i).count;
    printf("%ld %ld %ld %d\n", sum, total, big.cells[0], fibonacci(21));
    printf("%ld %ld %ld\n", rotate(1, 2, 3, 4000), rotate(1, 2, 3, OFTEN), rotate(-3000, 2, 3, OFTEN));

    static int cells[OFTEN];
    srand(3), srand48(3);
    for (int i = 0; i < OFTEN; i++) cells[i] = rand() % 100000;
    qsort(cells, OFTEN, sizeof *cells, descending);
    sum = 0;
    for (int i = 0; i < OFTEN; i++) sum += *(int *)bsearch(&cells[i], cells, OFTEN, sizeof *cells, descending) % (i + 1);
    static struct { int key, order, padding; } ties[OFTEN];
    for (int i = 0; i < OFTEN; i++) ties[i].key = drand48() * 9, ties[i].order = i;
    qsort(ties, OFTEN, sizeof *ties, descending);
    for (int i = 0; i < OFTEN; i++) sum += ties[i].order * (i % 13);
    printf("%d %ld\n", cells[1], sum);

    long ranges = 0, kept = 0, fields = 0, letters = 0, misaligned = 0;
    for (int i = 0; i < OFTEN; i++) {
        char text[100];
        int v[7] = {0};
        float real = 0;
        snprintf(text, sizeof text, "%d 0x%x %.1f 1 2 3 %s", i, i, i / 2.0, i % 3 ? "4 5" : "x");
        fields += sscanf(text, "%d %i %f %d %d %d %d %d", v, v + 1, &real, v + 2, v + 3, v + 4, v + 5, v + 6) + v[1] + v[6] + real;
        memmove(text + 1, text, i % 10);
        fields += strlen(text) + (strcmp(text, "3") > 0) + strtof(text, NULL);
        errno = EDOM;
        strtol(i % 5 ? "12" : "99999999999999999999", NULL, 10);
        ranges += errno == ERANGE, kept += errno == EDOM;
        letters += !!isalpha(i % 256) + !!isspace(i % 256) + toupper(i % 256);
        void *volatile block = aligned_alloc(256, 256);
        misaligned += (uintptr_t)block % 256;
        free(block);
    }
    placed = first, placed = second, placed = third;
    misaligned += (uintptr_t)placed % 1024;
    for (int i = 0; i < 8; i++) {
        placed = malloc(1 << 20);
        placed[(1 << 20) - 1] = i;
        placed = realloc(placed, 3 << 20);
        misaligned += (uintptr_t)placed % 16 + placed[(1 << 20) - 1] - i;
        free(placed);
    }
    printf("%ld %ld %ld %ld %ld\n", ranges, kept, fields, letters, misaligned);

    pthread_t threads[2];
    void *results[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, count, NULL);
    go = 1;
    for (int i = 0; i < 2; i++) pthread_join(threads[i], &results[i]);
    printf("%ld %ld %ld %ld\n", (long)results[0], (long)results[1], own, (long)shared);
}
// test(native): skip
