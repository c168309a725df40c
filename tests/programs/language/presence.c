// The clauses and modifiers whose effect depends on what is present already.
// test: devices opencl cuda tornado
#include <openacc.h>
#include <stddef.h>

#include "check.h"

// no_create leaves absent data on the host, so the region must not touch it then.
static void add(int *to, const int *optional, int used) {
#pragma acc parallel loop default(present) no_create(optional[0:4]) device_type(*) async(1) device_type(host) async(2)
    for (int i = 0; i < 4; i++) to[i] += used ? optional[i] : 1;
#pragma acc wait(1)
}

int main(void) {
    int a[4] = {1, 1, 1, 1}, extra[4] = {10, 20, 30, 40};
#pragma acc enter data create(zero: a)
    add(a, extra, 0);
    add(a, NULL, 0);
    CHECK(!acc_is_present(extra, sizeof extra));
#pragma acc data copyin(extra)
    add(a, extra, 1);
    // Data that is present is neither cleared nor copied, unless a modifier says so.
#pragma acc data copyout(zero: a)
    add(a, extra, 0);
    CHECK(a[3] == 1);
#pragma acc data copy(alwaysout: a)
    add(a, extra, 0);
    CHECK(a[3] == 44);
    a[3] = 0;
#pragma acc data copy(alwaysin: a[3:1])
    add(a, extra, 0);
    CHECK(a[3] == 0);
    a[0] = 7;
#pragma acc enter data copyin(always: a[0:1])
#pragma acc exit data copyout(always: a)
    CHECK(a[0] == 7 && a[1] == 25 && a[3] == 1 && acc_is_present(a, sizeof a));
#pragma acc exit data delete(a)
    CHECK(!acc_is_present(a, sizeof a));
    printf("%d checks\n", checks);
}
