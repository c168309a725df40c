// test: devices opencl
// test: env NV_ACC_NOTIFY=3 NV_ACC_TIME=1
// test: stderr function=twice line=11 device=0 threadid=1 variable=a bytes=400
// test: stderr launch OPENCL kernel  file=
// test: stderr download OPENCL data  file=
// test: stderr twice  OPENCL  devicenum=0
// test: stderr 11: compute region reached 5 times
// test: stderr 12: kernel launched 5 times
// test: stderr 11: data copyout transfers: 5
static void twice(int *a) {
#pragma acc parallel loop copy(a[0:100])
    for (int i = 0; i < 100; i++) a[i] *= 2;
}

int main(void) {
    int a[100] = {1};
    for (int i = 0; i < 5; i++) twice(a);
    return a[0] - 32;
}
