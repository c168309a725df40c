#include "check.h"
#include <stdlib.h>
#include <string.h>

struct Pair { double x, y; };
struct Mixed { float x, y; int n; };
struct Large { long cells[40]; };
struct Colour { unsigned char r, g, b; };
struct __attribute__((packed)) Packed { char tag; double value; short *link; };
typedef float Lanes __attribute__((vector_size(16)));

OUT_OF_LINE struct Pair swap(struct Pair p) { return (struct Pair){p.y, p.x}; }
OUT_OF_LINE struct Mixed grow(struct Mixed m) { return (struct Mixed){m.x + 1, m.y * 2, m.n - 1}; }
OUT_OF_LINE struct Colour invert(struct Colour c) { return (struct Colour){~c.r, ~c.g, ~c.b}; }
OUT_OF_LINE struct Large change(struct Large copy, int at) { return copy.cells[at] = 9, copy; }
OUT_OF_LINE void pack(struct Packed *p, short *link) { p->value = 2.5, p->link = link; }

static int counter;

CHECKS(
    struct Pair p = swap((struct Pair){V(1.0), 2});
    struct Mixed m = grow((struct Mixed){V(1.0f), 2, 3});
    struct Colour c = invert((struct Colour){V(1), 2, 3});
    assert(p.x == 2 && p.y == 1 && m.x == 2 && m.y == 4 && m.n == 2 && c.r == 254 && c.b == 252);
    struct Large zeros = {0}, changed = change(zeros, V(39));
    assert(zeros.cells[V(39)] == 0 && changed.cells[V(39)] == 9 && changed.cells[V(0)] == 0);
    struct Packed packed[2];
    short target = 12;
    pack(packed + V(1), &target);
    assert(packed[1].value == 2.5 && *packed[1].link == 12);
    int n = V(50), row[n];
    for (int i = 0; i < n; i++) row[i] = i;
    memmove(row + 1, row, V(162));
    assert(row[0] == 0 && row[1] == 0 && row[40] == 39 && row[41] == 40 && row[42] == 42);
    memmove(row, row + 2, 40 * sizeof *row);
    assert(row[0] == 1 && row[39] == 40);
    memset(row, V(1), V(9));
    assert(row[1] == 0x01010101 && row[2] == 1 && row[3] == 4);
    char word[8], other[8];
    word[0] = 'a', word[1] = 'b', word[2] = 0;
    strcat(strcpy(other, word), word);
    assert(strlen(other) == 4 && strcmp(word, other) < 0 && memcmp(word, other + 2, V(3)) == 0 && strchr(other, 'b') == other + 1);
    long *scratch = malloc(n * sizeof *scratch);
    for (int i = 0; i < n; i++) scratch[i] = i * i;
    assert(scratch[V(49)] == 2401);
    free(scratch);
    Lanes lanes = (Lanes){V(1.0f), 2, 3, 4} * 2;
    assert(__builtin_shufflevector(lanes, lanes, 3, 2, 1, 0)[0] == 8);
    union { float real; unsigned bits; } pun = {V(1.0f)};
    assert(pun.bits == 0x3f800000);
    double total = 1;
    int before;
    _Pragma("acc atomic") total += 2;
    _Pragma("acc atomic") total *= 3;
    _Pragma("acc atomic") total -= 0.5;
    _Pragma("acc atomic capture") before = counter--;
    assert(total == 8.5 && before == 0 && counter == -1);
    assert(__atomic_fetch_max(&counter, 4, __ATOMIC_RELAXED) == -1 && __atomic_fetch_nand(&counter, 6, __ATOMIC_RELAXED) == 4 && counter == ~4)
)
