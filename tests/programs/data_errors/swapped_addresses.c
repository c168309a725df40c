// test: devices opencl cuda tornado
// test: error 0: is an address on the device, where one on the host is needed
#include <openacc.h>

int main(void) {
    char *a = acc_malloc(64), *b = acc_malloc(64);
    acc_memcpy_to_device(a, b, 64);
}
