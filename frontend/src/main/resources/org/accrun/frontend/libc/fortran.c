/* Stands in for the functions of flang's library that start, stop and time a program. This is host code on either host. */
#include <openacc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void __accrun_allocated(void *address, size_t bytes);
void __accrun_freed(void *address);
void __flang_watch(void (*)(void *, size_t), void (*)(void *));
void __flang_close_units(void);
void __flang__FortranAProgramStart(int count, char **arguments, char **environment, void *defaults);
long __flang__FortranASystemClockCount(int kind);
void __flang__FortranADateAndTime(char *, size_t, char *, size_t, char *, size_t, const char *, int, void *);

static void on_allocation(void *block, size_t bytes) { __accrun_allocated(block, bytes); }
static void on_freeing(void *block) { __accrun_freed(block); }

#ifdef AT_CHECK
#define READ_CLOCK clock_gettime
#else
int __accrun_tracked_clock_gettime(clockid_t, struct timespec *);
void __accrun_catch_up(void);
void __accrun_flush_with(void (*flush)(void));
void __flang_flush_units(void);
#define READ_CLOCK(clock, time) (__accrun_catch_up(), __accrun_tracked_clock_gettime(clock, time))

/* An error of accrun's ends the process without the exit handler that would write the units' buffers. */
__attribute__((constructor(101))) static void flush_at_errors(void) { __accrun_flush_with(__flang_flush_units); }

__attribute__((constructor(101))) static
#endif
void __accrun_watch_fortran(void) { __flang_watch(on_allocation, on_freeing); }

void _FortranAProgramStart(int count, char **arguments, char **environment, void *defaults) {
    __accrun_watch_fortran();
    __flang__FortranAProgramStart(count, arguments, environment, defaults);
}

void _FortranAProgramEndStatement(void) {
    __flang_close_units();
#ifdef AT_CHECK
    __flang_watch(NULL, NULL);
#endif
}

_Noreturn void _FortranAExit(int status) {
    _FortranAProgramEndStatement();
    exit(status);
}

/* As with gfortran and nvfortran, a bare STOP says nothing. */
_Noreturn void _FortranAStopStatement(int code, bool error, bool quiet) {
    if (!quiet && (code || error)) fprintf(stderr, "%s %d\n", error ? "ERROR STOP" : "STOP", code);
    _FortranAExit(code);
}

_Noreturn void _FortranAStopStatementText(const char *text, size_t length, bool error, bool quiet) {
    if (!quiet) fprintf(stderr, "%s %.*s\n", error ? "ERROR STOP" : "STOP", (int) length, text);
    _FortranAExit(error);
}

_Noreturn void __accrun_fortran_error(const char *message) {
    fprintf(stderr, "accrun: error: %s\n", message);
    _FortranAExit(1);
}

/* Reading a clock of C's waits for the kernels that are under way. */
double _FortranACpuTime(void) {
    struct timespec used;
    READ_CLOCK(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec + 1e-9 * used.tv_nsec;
}

long _FortranASystemClockCount(int kind) {
    READ_CLOCK(CLOCK_MONOTONIC, &(struct timespec){0});
    return __flang__FortranASystemClockCount(kind);
}

void _FortranADateAndTime(char *date, size_t date_length, char *time, size_t time_length, char *zone, size_t zone_length, const char *file, int line, void *values) {
    READ_CLOCK(CLOCK_MONOTONIC, &(struct timespec){0});
    __flang__FortranADateAndTime(date, date_length, time, time_length, zone, zone_length, file, line, values);
}

void __accrun_property_text(int number, int type, int property, char *text, size_t room) {
    const char *found = acc_get_property_string(number, type, property) ?: "";
    memset(text, ' ', room);
    memcpy(text, found, strnlen(found, room));
}
