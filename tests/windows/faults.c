/* Bad pointers, of which the argument chooses one. Each must get the message that it gets on Linux. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct link { struct link *next; long value; };

static struct link links[1000];
static char *volatile nowhere;

__attribute__((noinline)) static long walk(const struct link *at, int steps) {
    long sum = 0;
    while (steps--) sum += at->value, at = at->next;
    return sum;
}

__attribute__((noinline)) static int dig(int depth) {
    volatile char rubble[1 << 24];
    rubble[0] = depth;
    return depth < 0 ? 0 : dig(depth + 1) + rubble[0];
}

int main(int argc, char **argv) {
    long sum = 0;
    puts("before");
    for (int i = 0; i < 999; i++) links[i] = (struct link){&links[i + 1], i};
    if (strcmp(argv[1], "null") == 0) *nowhere = 1;
    if (strcmp(argv[1], "wild") == 0) sum = nowhere[0x123456789000];
    if (strcmp(argv[1], "library") == 0) sum = atoi(nowhere + 16);
    if (strcmp(argv[1], "stack") == 0) sum = dig(0);
    if (strcmp(argv[1], "hot") == 0)
        for (int round = 0; round <= 100000; round++) sum += walk(links, round < 100000 ? 1000 - round % 2 : 2000);
    printf("%ld\n", sum);
}
