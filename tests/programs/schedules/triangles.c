// Triangular nests, which threads cover in boxes, and flags that any iteration may raise.
#include <stdio.h>
enum { N = 203, DEPTH = 70 };
static float a[N * DEPTH], square[N * N], other[N * N], packed[N * (N + 1) / 2];

static void show(void) {
    double sum = 0;
    for (int i = 0; i < N * N; i++) sum += (square[i] + 2 * other[i] + packed[i / 2]) * (1 + i % 7);
    printf("%.0f\n", sum);
}

static void triangles(int n) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < i; j++) {
            float sum = 0;
            for (int k = 0; k < DEPTH; k++) sum += a[(i - 1) * DEPTH + k] * a[j * DEPTH + k];
            square[i * n + j] = sum;
        }
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = i + 1; j < n; j++) other[i * n + j] = square[j * n + i] + 1;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j <= i; j++) packed[i * (i + 1) / 2 + j] += i - j;
    long count = 0;
#pragma acc parallel loop reduction(+ : count)
    for (int i = 3; i < n; i++)
#pragma acc loop reduction(+ : count)
        for (int j = 2; j < n - i - 5; j++) count += i * 1000 + j;
#pragma acc parallel loop reduction(+ : count)
    for (long i = 0; i < n; i++)
#pragma acc loop reduction(+ : count)
        for (long j = n + 9 - i; j < n; j++) count += i * j;
    int last = -1;
#pragma acc kernels
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++)
            if (other[i * n + j] > 1 && (i + j) % 31 == 0) last = i * 1000 + j;
    printf("%ld %d ", count, last);
    show();
}

static void flags(int wanted, int mark) {
    int found = 7, marked = 0;
    char done = 1;
#pragma acc parallel loop copy(found, marked, done)
    for (int i = 0; i < N * DEPTH; i++)
        if (i == wanted) found = -2, marked = mark, done = 0;
    printf("%d %d %d\n", found, marked, done);
}

int main(void) {
    for (int i = 0; i < N * DEPTH; i++) a[i] = i * 7 % 5;
    triangles(N), triangles(130), triangles(33), triangles(2), triangles(1);
    flags(9000, 4), flags(-1, 5), flags(0, 6);
}
