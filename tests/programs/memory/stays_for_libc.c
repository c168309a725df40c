// The C library, variable arguments and exit handlers cannot tell that data stays on the device.
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

enum { N = 1 << 14 };

static int *advance(int *a) {
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copy(a[0:N])
        for (int i = 0; i < N; i++) a[i] = (a[i] * 3 + i + 1) % 10007;
    }
    return a;
}

static char *spell(char *s) {
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copy(s[0:N])
        for (int i = 0; i < N; i++) s[i] = i % 12 == 11 ? 0 : '1' + (s[i] + i) % 9;
    }
    return s;
}

static int *fresh(void) { return advance(calloc(N, sizeof(int))); }
static char *text(void) { return spell(calloc(N, 1)); }
static void show(const char *name, int *a, long seen) { printf("%s %ld %d\n", name, seen, advance(a)[9]); }
static int ascending(const void *a, const void *b) { return *(const int *) a - *(const int *) b; }

static void respell_and_print(char *s, const char *format, ...) {
    va_list list;
    va_start(list, format);
    spell(s);
    vprintf(format, list);
    va_end(list);
}

static void scan(const char *s, const char *format, ...) {
    va_list list;
    va_start(list, format);
    vsscanf(s, format, list);
    va_end(list);
}

static long total(int count, ...) {
    va_list list;
    va_start(list, count);
    long sum = 0;
    while (count--) sum += va_arg(list, int), sum += va_arg(list, double), sum += va_arg(list, int *)[9];
    va_end(list);
    return sum;
}

static void (*volatile print)(char *, const char *, ...) = respell_and_print;
static int *last;
static void at_end(void) { show("atexit", last, last[9]); }

int main(void) {
    FILE *file = tmpfile();
    int *a = fresh(), *b = advance(fresh());
    fwrite(a, sizeof *a, N, file), rewind(file);
    show("fread", b, fread(b + 5, sizeof *b, N / 2, file));
    memmove(a + 1, a, (N - 1) * sizeof *a);
    show("memmove", a, memcmp(a, b, N) > 0);
    qsort(a, N, sizeof *a, ascending);
    show("qsort", a, a[N / 2]);
    a = realloc(a, 64 * N);
    show("realloc", a, a[9]);
    free(b);
    show("reused", fresh(), 0);
    show("atomic", a, atomic_fetch_add((_Atomic int *) a + 9, 3));
    printf("counted%n\n", a + 9);
    show("%n", a, 0);
    show("va_arg", a, total(4, 1, 2., a, 3, 4., fresh(), 5, 6., a, 7, 8., fresh()));

    char *s = text();
    print(s, "%d%% %*d %.1f %.*s %s\n", 1, 3, 2, 1.5, 6, text(), s);
    char word[4];
    scan("a]% 4 5", "%[]a%] %*d %d", word, a + 9);
    show("vsscanf", a, atol(text()));
    size_t room = N;
    fputs("ab\n", file = tmpfile()), rewind(file);
    s = text();
    getline(&s, &room, file);
    printf("getline %s\n", s + 12);
    print(s, "%2$s %1$d\n", 1, text());

    struct iovec parts[2] = {{advance(a), 400}, {b = fresh(), 400}};
    pwritev(fileno(file), parts, 2, 0);
    advance(a), advance(b);
    show("readv", b, preadv(fileno(file), parts, 2, 400));
    show("writev", a, a[9]);
    last = fresh();
    atexit(at_end);
}
