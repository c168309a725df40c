#include <stdio.h>

extern int field[];
int *solve(long (*observer)(int *));
void step(void);

static long observe(int *a) { return a[9]++; }

int main(void) {
    int *work = solve(observe);
    for (int i = 0; i < 2; i++) {
        step();
        printf("%ld %ld\n", observe(work), observe(field));
    }
}
