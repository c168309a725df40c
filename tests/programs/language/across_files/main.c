// The clauses of `declare` and `routine`, with the definitions in another file.
// test: devices opencl multicore cuda tornado
#include <openacc.h>

#include "../check.h"
#include "shapes.h"

static void respond(double *out, int n) {
#pragma acc declare present(out[0:n])
#pragma acc parallel loop default(none)
    for (int i = 0; i < 8; i++) out[i] = response(i) + offset();
}

int main(void) {
    int separate = !acc_get_property(0, acc_device_current, acc_property_shared_memory_support), calls;
    double out[8];
    CHECK(acc_is_present(table, sizeof table) && acc_is_present(tally, sizeof tally));
    CHECK(acc_is_present(linked, sizeof linked) == !separate);
    gain = 10;
#pragma acc update device(gain)
    // A linked variable is on the device only while a data clause holds it.
    for (int round = 1; round <= 2; round++) {
        linked[5] = 100 * round;
#pragma acc data copyin(readonly: linked) copyout(out)
        respond(out, 8);
        CHECK(out[5] == 20.5 + 100 * round && out[3] == 40.5);
    }
#pragma acc serial copyout(calls)
    calls = tally[0] + tally[1];
    CHECK(calls == 16 && tally[0] == (separate ? 0 : 8) && response(2) + offset() == -3);
    printf("%d checks\n", checks);
}
