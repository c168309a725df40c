// The caller's data clause does not enclose the callee's region in the text, so factor is firstprivate there
// and has the host's current value, wherever in the file the callee stands.
#include <stdio.h>

static int factor = 1, early, late;

static void above(void) {
#pragma acc serial copyout(early)
    early = factor;
}

static void below(void);

int main(void) {
#pragma acc data copyin(factor)
    {
        factor = 3;
        above();
        below();
    }
    printf("%d %d\n", early, late);
}

static void below(void) {
#pragma acc serial copyout(late)
    late = factor;
}
