// test: status 139
// test: error 7: segmentation fault
// test: devices host
#include <stdio.h>
#include <sys/mman.h>

int main(void) {
    enum { N = 1 << 20 };
    int *a = mmap(NULL, 2 * N * sizeof *a, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(a, N * sizeof *a, PROT_READ);
    puts("before");
    long sum = 0;
    for (int n = N - 300; n <= N + 1; n++)
        for (int i = 0; i < n; i++) sum += a[i];
    printf("%ld\n", sum);
}
// test(native): skip
