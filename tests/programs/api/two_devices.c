// Two devices work at once, each with its own data and queues.
// test: devices opencl cuda tornado
// test: env ACC_DEVICE_NUM=0
// test: fallback 12
#include <openacc.h>
#include <stdio.h>

enum { N = 100 };

static void fill(int *half, int *where) {
    // One region for both devices.
#pragma acc parallel loop present(half[0:N], where[0:1]) async(1)
    for (int i = 0; i < N; i++) {
        half[i] += i;
        if (i == 0) *where = acc_on_device(acc_device_multicore) != 0;
    }
}

int main(void) {
    acc_device_t types[] = {acc_get_device_type(), acc_device_multicore};
    int halves[2][N] = {{0, 10}, {0, 20}}, where[2];
    for (int d = 0; d < 2; d++) {
        acc_set_device_num(0, types[d]);
#pragma acc enter data copyin(halves[d:1][:]) create(where[d:1]) async(1)
        fill(halves[d], &where[d]);
    }
    acc_set_device_type(types[0]);
    printf("%d %d %d\n", acc_is_present(halves[0], sizeof halves[0]), acc_is_present(halves[1], sizeof halves[1]), halves[0][1]);
    for (int d = 0; d < 2; d++) {
        acc_set_device_num(0, types[d]);
#pragma acc exit data copyout(halves[d:1][:], where[d:1]) wait(1)
    }
    printf("%d %d, %d %d\n", halves[0][1], halves[1][1], where[0], where[1]);
}
