// The launches before the one that fails have all passed one guard.
// test(separate): error 9: a[100] is written here, but only a[0:100] is on the device
int main(void) {
    static int storage[200];
    int *a = storage;
#pragma acc data copy(a[0:100])
    for (int n = 1; n < 200; n++) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) a[i] = n;
    }
}
