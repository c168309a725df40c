/* A long double among variable arguments is found after any others that went to the stack. */
// test: devices host
#include <stdarg.h>
#include <stdio.h>

struct big { double a; long b[4]; };

static void say(const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    vprintf(format, rest);
    va_end(rest);
}

static void list(const char *kinds, ...) {
    va_list rest;
    va_start(rest, kinds);
    for (const char *kind = kinds; *kind; kind++)
        printf(" %g", *kind == 'L'   ? (double)va_arg(rest, long double)
                      : *kind == 'i' ? va_arg(rest, int)
                      : *kind == 'b' ? va_arg(rest, struct big).b[3]
                                     : va_arg(rest, double));
    va_end(rest);
    puts("");
}

int main(void) {
    struct big big = {1, {2, 3, 4, 5}};
    say("%d %d %d %d %d %Lg %d %Lg %d\n", 1, 2, 3, 4, 5, 2.5L, 7, 3.5L, 8);
    printf("%d %d %d %d %d %d %Lg %d\n", 1, 2, 3, 4, 5, 6, 2.5L, 7);
    list("iiiiiiLii", 1, 2, 3, 4, 5, 6, 2.5L, 7, 8);
    list("iiiiiLiLi", 1, 2, 3, 4, 5, 2.5L, 7, 3.5L, 8);
    list("dddddddddLd", 1., 2., 3., 4., 5., 6., 7., 8., 9., 1.5L, 10.);
    list("bLbid", big, 1.5L, big, 2, 3.);
}
