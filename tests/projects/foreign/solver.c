/* A library with regions, whose caller has no checks. */
#include "data.h"

int field[N];
static int *work;

int *solve(long (*observer)(int *)) {
    work = fresh();
    show("observed", work, observer(work));
    return work;
}

void step(void) { advance(work), advance(field); }
