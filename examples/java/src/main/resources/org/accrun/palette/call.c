/* One small region to a call, for CallBenchmark and ManyContexts. */
#include <openacc.h>

void upload(int n, double *x) {
#pragma acc enter data copyin(x[0:n])
}

/* copy moves nothing when the data is present. */
void add(int n, double a, double *x) {
#pragma acc parallel loop copy(x[0:n])
    for (int i = 0; i < n; i++) x[i] += a;
}

size_t free_memory(void) {
    acc_device_t type = acc_get_device_type();
    return acc_get_property(acc_get_device_num(type), type, acc_property_free_memory);
}
