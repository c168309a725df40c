/* Aligned blocks that `free` takes, which Windows has not. Each lies inside a plain block, and is known by a table. */
#include "libc.h"

#include <malloc.h>

enum { PLAIN_ALIGNMENT = 16, BUCKETS = 4093 };

/* It starts the plain block. */
typedef struct Aligned {
    struct Aligned *next;
    void *address;
    size_t bytes;
} Aligned;

static Aligned *buckets[BUCKETS];
static SRWLOCK lock;

static Aligned **bucket(void *address) { return &buckets[(uintptr_t)address % BUCKETS]; }

static Aligned *find(void *address, bool forget) {
    AcquireSRWLockExclusive(&lock);
    Aligned **link = bucket(address), *block;
    while ((block = *link) && block->address != address) link = &block->next;
    if (block && forget) *link = block->next;
    ReleaseSRWLockExclusive(&lock);
    return block;
}

void *LINUX(memalign)(size_t alignment, size_t bytes) {
    if (alignment <= PLAIN_ALIGNMENT) return malloc(bytes);
    size_t room;
    if (alignment & (alignment - 1) || __builtin_add_overflow(bytes, alignment + sizeof(Aligned), &room)) return errno = EINVAL, NULL;
    Aligned *block = malloc(room);
    if (!block) return NULL;
    void *address = (void *)(((uintptr_t)(block + 1) + alignment - 1) & -alignment);
    AcquireSRWLockExclusive(&lock);
    *block = (Aligned){*bucket(address), address, bytes};
    *bucket(address) = block;
    ReleaseSRWLockExclusive(&lock);
    return address;
}

void *LINUX(aligned_alloc)(size_t alignment, size_t bytes) { return LINUX(memalign)(alignment, bytes); }
void *LINUX(valloc)(size_t bytes) { return LINUX(memalign)(4096, bytes); }

char *LINUX(strndup)(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length]) length++;
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

int LINUX(posix_memalign)(void **address, size_t alignment, size_t bytes) {
    void *block = LINUX(memalign)(alignment, bytes);
    return block ? *address = block, 0 : errno;
}

void LINUX(free)(void *address) {
    Aligned *block = find(address, true);
    free(block ? block : address);
}

size_t LINUX(malloc_usable_size)(void *address) {
    Aligned *block = find(address, false);
    return block ? block->bytes : address ? _msize(address) : 0;
}

void *LINUX(realloc)(void *address, size_t bytes) {
    Aligned *block = find(address, false);
    if (!block) return realloc(address, bytes);
    void *moved = malloc(bytes);
    if (moved) memcpy(moved, address, min(bytes, block->bytes)), LINUX(free)(address);
    return moved;
}
