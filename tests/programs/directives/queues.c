// async, wait, and the directives that set up a device.
#include <openacc.h>
#include <stdio.h>

int main(void) {
    enum { N = 100 };
    int a[N], b[N], c[N];
    int device = acc_get_device_num(acc_get_device_type());
#pragma acc init
#pragma acc set device_num(device)
#pragma acc set default_async(4)
#pragma acc set default_async(9) if(0)
    printf("default queue %d\n", acc_get_default_async());

#pragma acc enter data create(a, b, c) async(1)
#pragma acc wait(1) async(2)
#pragma acc parallel loop present(a) async(1)
    for (int i = 0; i < N; i++) a[i] = i;
#pragma acc kernels present(b) async(2)
    for (int i = 0; i < N; i++) b[i] = 2 * i;
#pragma acc parallel loop present(a, b, c) wait(devnum: device: queues: 1, 2) async
    for (int i = 0; i < N; i++) c[i] = a[i] + b[i];
#pragma acc update self(c) wait(4)
    printf("%d\n", c[N - 1]);

#pragma acc data present(a) async(3) wait
#pragma acc serial async(3)
    a[0] = 42;
#pragma acc exit data copyout(a) delete(b, c) async(3)
#pragma acc wait if(1)
    printf("%d %d\n", a[0], acc_async_test_all() != 0);
#pragma acc shutdown
    return 0;
}
