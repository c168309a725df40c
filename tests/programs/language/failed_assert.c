// An assertion that fails in a region stops the program at its line, after what was printed before.
// test: error 14: i != 41
#include <assert.h>
#include <stdio.h>

int main(void) {
    int a[64];
    for (int n = 40; n <= 64; n += 24) {
#pragma acc parallel loop copyout(a)
        for (int i = 0; i < n; i++) {
            a[i] = i;
            if (n == 40 && i == 39) printf("%d of %d: %g %s\n", i, n, i + 0.5, i % 2 ? "odd" : "even");
            assert(a[i] >= 0);
            assert(i != 41);
        }
    }
    puts("not reached");
}
