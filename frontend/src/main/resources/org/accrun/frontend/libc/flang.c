/* What flang's library calls in the place of some functions of libc. This is machine code on either host. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#pragma GCC visibility push(default)

/* The runtime must hear of every array that is allocated or freed. */
static void (*allocated)(void *, size_t), (*freed)(void *);

void __flang_watch(void (*on_allocation)(void *, size_t), void (*on_freeing)(void *)) { allocated = on_allocation, freed = on_freeing; }

void *__flang_realloc(void *old, size_t bytes) {
    if (old && freed) freed(old);
    void *block = realloc(old, bytes);
    if (block && allocated) allocated(block, bytes);
    return block;
}

void *__flang_malloc(size_t bytes) { return __flang_realloc(NULL, bytes); }

void __flang_free(void *block) {
    if (block && freed) freed(block);
    free(block);
}

/* The library writes each statement's output at once only to a terminal. That keeps it in order with C's and a region's. */
int __flang_isatty(int file) { return file == STDOUT_FILENO || file == STDERR_FILENO || isatty(file); }

ssize_t __flang_write(int file, const void *bytes, size_t count) {
    if (file == STDOUT_FILENO) fflush(stdout);
    return write(file, bytes, count);
}

/* Its argument is a handler of errors, which zeros make one that stops the program. */
void close_all(void *handler) __asm__("_ZN7Fortran7runtime2io16ExternalFileUnit8CloseAllERNS1_14IoErrorHandlerE");

void __flang_close_units(void) { close_all((long[16]){0}); }

void flush_all(void *handler) __asm__("_ZN7Fortran7runtime2io16ExternalFileUnit8FlushAllERNS1_14IoErrorHandlerE");

void __flang_flush_units(void) { flush_all((long[16]){0}); }
