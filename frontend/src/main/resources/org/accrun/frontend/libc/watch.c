/* How host code on either host tells the runtime of its memory. The file that includes this defines AT_CHECK, the
 * attributes of the functions that a check calls. */
#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Allocators. A function named __accrun_tracked_F stands in for F in a program that has regions. */

void __accrun_allocated(void *address, size_t bytes);
void __accrun_freed(void *address);
void __accrun_escape(void *address);
void __accrun_touch_block(void *address, int access);

static void *allocated(void *address, size_t bytes) {
    if (address) __accrun_allocated(address, bytes);
    return address;
}

static void *freed(void *address) {
    if (address) __accrun_freed(address);
    return address;
}

void *__accrun_tracked_malloc(size_t bytes) { return allocated(malloc(bytes), bytes); }
void *__accrun_tracked_calloc(size_t count, size_t size) { return allocated(calloc(count, size), count * size); }
void *__accrun_tracked_aligned_alloc(size_t to, size_t bytes) { return allocated(aligned_alloc(to, bytes), bytes); }
void *__accrun_tracked_memalign(size_t to, size_t bytes) { return allocated(memalign(to, bytes), bytes); }
void *__accrun_tracked_valloc(size_t bytes) { return allocated(valloc(bytes), bytes); }
void __accrun_tracked_free(void *address) { free(freed(address)); }

void *__accrun_tracked_realloc(void *old, size_t bytes) {
    size_t before = old ? malloc_usable_size(old) : 0;
    void *fresh = realloc(freed(old), bytes);
    if (!fresh && bytes) allocated(old, before);
    return allocated(fresh, bytes);
}

int __accrun_tracked_posix_memalign(void **address, size_t to, size_t bytes) {
    int error = posix_memalign(address, to, bytes);
    if (!error) allocated(*address, bytes);
    return error;
}

char *__accrun_tracked_strdup(const char *text) { return allocated(strdup(text), strlen(text) + 1); }
char *__accrun_tracked_strndup(const char *text, size_t most) { return allocated(strndup(text, most), strnlen(text, most) + 1); }

ssize_t __accrun_tracked_getdelim(char **line, size_t *room, int delimiter, FILE *file) {
    __accrun_touch_block(*line, 0);
    freed(*line);
    ssize_t length = getdelim(line, room, delimiter, file);
    allocated(*line, *room);
    return length;
}

ssize_t __accrun_tracked_getline(char **line, size_t *room, FILE *file) { return __accrun_tracked_getdelim(line, room, '\n', file); }

void *__accrun_tracked_mmap(void *near, size_t bytes, int access, int flags, int file, off_t offset) {
    void *address = mmap(near, bytes, access, flags, file, offset);
    // A file or another process may change it, and parts of it may be unmapped unseen.
    if (address != MAP_FAILED && access & PROT_READ) __accrun_escape(allocated(address, bytes));
    return address;
}

int __accrun_tracked_munmap(void *address, size_t bytes) { return munmap(freed(address), bytes); }

/* The checks of host code. The runtime's class Marks describes the table, which has a bit for each byte. */

AT_CHECK void __accrun_touch(uintptr_t start, size_t bytes, int access);
int __accrun_unchecked(int leaks);
void __accrun_checked(void);

AT_CHECK __attribute__((always_inline)) static inline uintptr_t bits_of_page(uintptr_t table, uintptr_t address) {
    uintptr_t leaf = ((uintptr_t *) table)[address >> 30 & 0x1ffff];
    return leaf ? ((uintptr_t *) leaf)[address >> 12 & 0x3ffff] : 0;
}

AT_CHECK __attribute__((noinline)) static void check_closely(uintptr_t table, uintptr_t start, size_t bytes, int access) {
    if (bytes > 1 << 16) return __accrun_touch(start, bytes, access);
    for (uintptr_t at = start, end = start + bytes, next; at < end; at = next) {
        uintptr_t bits = bits_of_page(table, at);
        next = (at | (bits ? 63 : 4095)) + 1;
        uint64_t marked = bits ? ((uint64_t *) bits)[at >> 6 & 63] >> (at & 63) : 0;
        if (marked && at + __builtin_ctzl(marked) < end) return __accrun_touch(start, bytes, access);
    }
}

AT_CHECK void __accrun_check(uintptr_t table, uintptr_t start, size_t bytes, int access) {
    if (bits_of_page(table, start) || bytes > 4096 - (start & 4095)) check_closely(table, start, bytes, access);
}

/* For a string or the node of a list, which a library follows to other blocks. */
void __accrun_touch_behind(uintptr_t *object, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof *object; i++) __accrun_touch_block((void *) object[i], 1);
}

void __accrun_unchecked_ends(int begun) {
    if (begun) __accrun_checked();
}

/* For a pointer that flang's library is given, which may be that of a descriptor. Its first word then leads to the data. With
 * `deep` it is one, and if that describes a derived type, the library may follow the components too. */
void __accrun_touch_described(void **object, int access, int deep) {
    enum { TYPE_AT = 21, STRUCT = 42 };
    __accrun_touch_block(object, access);
    if (!object || (uintptr_t) object % sizeof *object) return;
    __accrun_touch_block(*object, access);
    if (deep && ((char *) object)[TYPE_AT] == STRUCT) __accrun_unchecked_ends(__accrun_unchecked(1));
}

/* For vprintf, vscanf and their like. Where arguments are numbered, everything is given back. */
void __accrun_touch_listed(const char *format, va_list given, int scans) {
    va_list list;
    va_copy(list, given);
    for (const char *at = format; at && (at = strchr(at, '%')); at += *at != 0) {
        int stars = 0, wide = 0;
        for (at++; *at && strchr("0123456789.*#+- 'IhlLqjzt", *at); at++) stars += *at == '*', wide |= *at == 'L';
        if (*at == '$') {
            __accrun_unchecked_ends(__accrun_unchecked(1));
            break;
        }
        if (!*at || *at == '%' || (scans ? stars : *at == 'm')) continue;
        while (stars--) va_arg(list, int);
        if (scans || strchr("sSn", *at)) __accrun_touch_block(va_arg(list, void *), scans || *at == 'n');
        else if (!strchr("aAeEfFgG", *at)) va_arg(list, long);
        else if (wide) va_arg(list, long double);
        else va_arg(list, double);
        if (scans && *at == '[' && at[1]) at = strchr(at + 2 + (at[1] == '^' && at[2]), ']') ?: "";
    }
    va_end(list);
}
