/* The heap blocks that host code has allocated, and the globals. Every malloc comes here, so a block is filed by its
 * address with no lock: two live blocks never share an entry. Code without checks may free one unseen, so a new block
 * replaces whatever it overlaps. Java hears only of those that it has asked about, which are "noticed". */
#include "guest.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { GRAIN = 16, PAGE = 1 << 12, AREA_BITS = 30, AREA = 1 << AREA_BITS, AREAS = 1 << 17 };
enum { NOTICED = 1, ESCAPED = 2, FLAG_BITS = 2 };

/* A block is large if it holds the first byte of a page. An entry is its size, or a large block's end, above the flags. */
struct area {
    _Atomic uint16_t small[AREA / GRAIN];   /* at the block's start */
    _Atomic uintptr_t large[AREA / PAGE];   /* at the first page that begins in the block */
    _Atomic uintptr_t holder[AREA / PAGE];  /* the start of the block that holds the page's first byte */
};

static struct area *_Atomic areas[AREAS];

/* The start of a block that holds a whole area. */
static _Atomic uintptr_t giants[AREAS];

#define RELAXED_STORE(place, value) __c11_atomic_store(place, value, __ATOMIC_RELAXED)
#define INDEX(address, unit) ((address) % AREA / (unit))

static struct area *area_at(uintptr_t address) { return areas[(address >> AREA_BITS) % AREAS]; }
static uintptr_t page_from(uintptr_t address) { return (address + PAGE - 1) & -(uintptr_t) PAGE; }

static bool make_area(uintptr_t address) {
    if (area_at(address)) return true;
    struct area *none = NULL, *area = mmap(NULL, sizeof *area, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (area == MAP_FAILED) return false;
    madvise(area, sizeof *area, MADV_DONTDUMP);
    madvise(area, sizeof *area, MADV_NOHUGEPAGE);
    if (!__c11_atomic_compare_exchange_strong(&areas[(address >> AREA_BITS) % AREAS], &none, area, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        munmap(area, sizeof *area);
    return true;
}

static _Atomic uint16_t *small_entry(uintptr_t start) { return &area_at(start)->small[INDEX(start, GRAIN)]; }
static _Atomic uintptr_t *large_entry(uintptr_t start) { return &area_at(page_from(start))->large[INDEX(page_from(start), PAGE)]; }

static uintptr_t holder_of(uintptr_t page) {
    uintptr_t giant = giants[(page >> AREA_BITS) % AREAS];
    return giant ?: area_at(page) ? area_at(page)->holder[INDEX(page, PAGE)] : 0;
}

/* The start of the page's holder, if that overlaps the addresses. Another thread may be replacing a neighbour. */
static uintptr_t overlapping(uintptr_t page, uintptr_t from, uintptr_t to) {
    uintptr_t start = holder_of(page);
    return start && start < to && from < *large_entry(start) >> FLAG_BITS && holder_of(page) == start ? start : 0;
}

static void forget(uintptr_t start) {
    static struct routine routine = {"__accrun_freed"};
    if (!forked && !self.in_java) tell(&routine, start, 0, 0, 0);
}

static void remove_large(uintptr_t start);

/* Gives the pages of a block their holder, or with 0 none. */
static void set_holder(uintptr_t start, uintptr_t end, uintptr_t holder) {
    for (uintptr_t page = page_from(start); page < end;) {
        uintptr_t stale = holder ? holder_of(page) : 0;
        if (stale && stale != holder) remove_large(stale);
        bool whole = page % AREA == 0 && end - page >= AREA;
        RELAXED_STORE(whole ? &giants[(page >> AREA_BITS) % AREAS] : &area_at(page)->holder[INDEX(page, PAGE)], holder);
        page += whole ? AREA : PAGE;
    }
}

static __attribute__((noinline)) void remove_large(uintptr_t start) {
    uintptr_t entry = *large_entry(start);
    if (entry & NOTICED) forget(start);
    set_holder(start, entry >> FLAG_BITS, 0);
}

static void remove_small(uintptr_t start) {
    if (*small_entry(start) & NOTICED) forget(start);
    RELAXED_STORE(small_entry(start), 0);
}

void allocated(void *address, size_t bytes) {
    uintptr_t start = (uintptr_t) address, end = start + bytes, first = page_from(start), stale;
    if (!start || !bytes || start % GRAIN || !make_area(start)) return;
    if ((stale = overlapping(start & -(uintptr_t) PAGE, start, end))) remove_large(stale);
    if ((stale = overlapping(page_from(end), start, end))) remove_large(stale);
    if (first >= end) {
        _Atomic uint16_t *entries = small_entry(start);
        for (size_t i = 0; i * GRAIN < bytes; i++)
            if (entries[i]) remove_small(start + i * GRAIN);
        RELAXED_STORE(entries, bytes << FLAG_BITS);
    } else if (make_area(first) && make_area(end - 1)) {
        if ((stale = holder_of(first))) remove_large(stale);
        __c11_atomic_store(large_entry(start), end << FLAG_BITS, __ATOMIC_RELEASE);
        set_holder(start, end, start);
    }
}

void freed(void *address) {
    uintptr_t start = (uintptr_t) address;
    if (!start || start % GRAIN || !area_at(start)) return;
    if (holder_of(page_from(start)) == start) remove_large(start);
    else if (*small_entry(start)) remove_small(start);
}

static int by_start(const void *a, const void *b) {
    const struct global *first = a, *second = b;
    if (first->start != second->start) return first->start < second->start ? -1 : 1;
    return (first->bytes > second->bytes) - (first->bytes < second->bytes);
}

void sort_globals(struct module *module) {
    if (module->globals) qsort(module->globals, module->globals_end - module->globals, sizeof *module->globals, by_start);
}

static struct global *global_at(uintptr_t address) {
    for (struct module *module = modules; module; module = module->next) {
        struct global *low = module->globals, *high = module->globals_end;
        if (low == high || address < low->start || address >= high[-1].start + high[-1].bytes) continue;
        while (high - low > 1) {
            struct global *middle = low + (high - low) / 2;
            *(middle->start <= address ? &low : &high) = middle;
        }
        if (address - low->start < low->bytes) return low;
    }
    return NULL;
}

/* The heap block at an address, and the flags that it had before it gained those in `add`. */
static struct block heap_block_at(uintptr_t address, int add, int *flags) {
    uintptr_t page = address & -(uintptr_t) PAGE;
    uintptr_t start = overlapping(page + PAGE, address, address + 1) ?: overlapping(page, address, address + 1), end;
    if (start) {
        _Atomic uintptr_t *entry = large_entry(start);
        *flags = (~*entry & add ? __c11_atomic_fetch_or(entry, add, __ATOMIC_SEQ_CST) : *entry) & (NOTICED | ESCAPED);
        end = *entry >> FLAG_BITS;
    } else {
        if (!area_at(address)) return (struct block){NONE};
        _Atomic uint16_t *entry = small_entry(address);
        for (start = address & -(uintptr_t) GRAIN; start > page && !*entry; start -= GRAIN) entry--;
        end = start + (*entry >> FLAG_BITS);
        if (address >= end) return (struct block){NONE};
        *flags = (~*entry & add ? __c11_atomic_fetch_or(entry, add, __ATOMIC_SEQ_CST) : *entry) & (NOTICED | ESCAPED);
    }
    return (struct block){HEAP, start, end, *flags & ESCAPED};
}

struct block notice_block(uintptr_t address) {
    int flags;
    struct global *global = global_at(address);
    if (!global) return heap_block_at(address, NOTICED, &flags);
    return (struct block){global->constant ? CONSTANT : GLOBAL, global->start, global->start + global->bytes, global->escaped};
}

void escape(void *address) {
    static struct routine routine = {"__accrun_escape"};
    struct global *global = global_at((uintptr_t) address);
    int flags = ESCAPED;
    if (!global) heap_block_at((uintptr_t) address, ESCAPED, &flags);
    else if (!global->constant && !global->escaped) global->escaped = true, flags = ready ? NOTICED : 0;
    if (flags == NOTICED && !forked && !self.in_java) tell(&routine, (long) address, 0, 0, 0);
}

/* Only the runtime keeps track of MPI's receives, so the buffer of one that begins before it has started escapes. */
void receiving(void *buffer, void *request, int handle_bytes) {
    static struct routine routine = {"__accrun_receiving"};
    if (ready && !forked && !self.in_java) tell(&routine, (long) buffer, (long) request, handle_bytes, 0);
    else escape(buffer);
}

void awaiting(void *requests, int count, int *count_at, int fortran) {
    static struct routine routine = {"__accrun_awaiting"};
    if (ready && !forked && !self.in_java) tell(&routine, (long) requests, count, (long) count_at, fortran);
}

void touch_block(void *address, int access) {
    int flags = 0;
    struct global *global = switches[1] ? global_at((uintptr_t) address) : NULL;
    if (global && !global->constant && !global->escaped) touch(global->start, global->bytes, access);
    struct block block = global || !switches[1] ? (struct block){NONE} : heap_block_at((uintptr_t) address, 0, &flags);
    if (flags == NOTICED) touch(block.start, block.end - block.start, access);
}
