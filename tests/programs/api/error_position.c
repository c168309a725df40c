// test: error 9: is not present on the device
// test: warning 8: there is no radeon device
// test: devices opencl
#include <openacc.h>

int main(void) {
    double a[4];
    acc_init(acc_device_radeon);
    acc_update_self(a, sizeof a);
}
