// Data comes back when the last of both kinds of reference goes.
#include <stdio.h>

static int v[4];

static void increment(void) {
#pragma acc parallel loop copy(v)
    for (int i = 0; i < 4; i++) v[i]++;
}

int main(void) {
#pragma acc enter data copyin(v)
#pragma acc enter data copyin(v)
#pragma acc data copy(v)
    {
        increment();
#pragma acc exit data copyout(v) finalize
        printf("%d", v[3]);
        increment();
    }
    printf(" %d", v[3]);
#pragma acc exit data copyout(v)
    increment();
    printf(" %d\n", v[3]);
}
