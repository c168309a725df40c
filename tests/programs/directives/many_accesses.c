// An unrolled body with hundreds of guarded updates, which never meet between iterations.
// test: parallel 14
#include <stdio.h>

#define X4(F, k) F(k) F(k + 1) F(k + 2) F(k + 3)
#define UPDATE(k) if (i + slack > (k)) planes[(k) * n + i] += (k);
#define X16(k) X4(UPDATE, k) X4(UPDATE, k + 4) X4(UPDATE, k + 8) X4(UPDATE, k + 12)
#define X64(k) X16(k) X16(k + 16) X16(k + 32) X16(k + 48)

int main(int count, char **words) {
    static int planes[192 * 300];
    int n = 300, slack = 100 * count;
#pragma acc kernels copy(planes[0:192 * n])
    for (int i = 0; i < n; i++) {
        X64(0) X64(64) X64(128)
    }
    printf("%d %d\n", planes[191 * n], planes[192 * n - 1]);
}
