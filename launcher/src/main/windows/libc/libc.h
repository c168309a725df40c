/* The part of Linux's C library that Windows lacks or defines otherwise. Here `long` has 32 bits, so Linux's is int64_t. */
#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* The build exports each linux_NAME as NAME. Windows' headers have taken many of the names themselves. */
#define LINUX(name) linux_##name

typedef struct {
    int64_t seconds, fraction;
} Time;

int LINUX(clock_gettime)(int clock, Time *time);
void *LINUX(realloc)(void *address, size_t bytes);

/* Ends the program, which has used `what`. */
_Noreturn void refuse(const char *what);
