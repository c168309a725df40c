// test: options --strict
// test: error 5: other compilers need a[0:n]
// test: devices multicore
static void clear(int n, double a[n][2]) {
#pragma acc parallel loop copyout(a)
    for (int i = 0; i < n; i++) a[i][0] = a[i][1] = 0;
}

int main(void) {
    double a[3][2];
    clear(3, a);
}
