// Directives whose effect shows only when the device has a memory of its own.
// test: fallback 41
// test: fallback 44
#include <openacc.h>
#include <stdio.h>

int table[2] = {1, 2};
#pragma acc declare copyin(table)

static int present(int *p) { return acc_is_present(p, sizeof *p); }

static void declared(int *out) {
    int local[2] = {3, 4};
#pragma acc declare copyin(local) copyout(out[0:2])
#pragma acc parallel loop
    for (int i = 0; i < 2; i++) out[i] = local[i] += table[i];
    printf("declare local %d\n", local[0]);
}

int main(void) {
    int a[2] = {10, 20}, out[2] = {0, 0};

#pragma acc enter data copyin(a)
#pragma acc enter data create(a)
#pragma acc serial present(a)
    a[0]++, a[1]++;
    printf("before update %d\n", a[0]);
#pragma acc update host(a[0:1])
    printf("after update %d %d\n", a[0], a[1]);
    a[0] = 50;
#pragma acc update device(a[0:1]) async(3)
#pragma acc wait(3)
#pragma acc update self(out) if_present
#pragma acc exit data copyout(a)
    printf("one reference left %d\n", present(a));
#pragma acc enter data copyin(a)
#pragma acc exit data copyout(a) finalize
    printf("finalize %d %d %d\n", present(a), a[0], a[1]);

#pragma acc data copyin(a)
#pragma acc serial if(0)
    a[0] = 1;
#pragma acc data copyin(a)
#pragma acc serial self
    a[1] = 2;
    printf("on the host %d %d\n", a[0], a[1]);

#pragma acc data no_create(a)
    printf("no_create %d\n", present(a));
#pragma acc data copy(a) if(0)
    printf("data if %d\n", present(a));

#pragma acc serial copyout(zero: a)
    a[0] += 5;
    printf("zero %d %d\n", a[0], a[1]);

    table[0] = 100;
    declared(out);
    printf("declare %d %d\n", out[0], out[1]);
    return 0;
}
