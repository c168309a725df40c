// One analysis serves a range of sizes. Each part moves its bounds to where what held for the earlier launches no longer does.
// test(opencl,cuda,tornado,multicore): warning 0: runs in order
// test(separate): warning 0: other compilers need
#include <stdio.h>
#include <stdlib.h>

enum { N = 40, LONG = 700 };

static long sum_of(const long *a, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) sum = (sum * 31 + a[i]) % 1000003;
    return sum;
}

static long *numbers(int count) {
    long *a = malloc(count * sizeof *a);
    for (int i = 0; i < count; i++) a[i] = i % 13;
    return a;
}

/* Rows are independent until they are longer than the distance between them. */
static void growing_rows(void) {
    long *a = numbers(LONG);
    for (int length = 0; length < 2 * N; length++) {
#pragma acc kernels copy(a[0:LONG])
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < length; j++) a[i * N + j] = (3 * a[i * N + j] + i) % 101;
    }
    printf("%ld\n", sum_of(a, LONG));
}

/* The source comes ever closer to the target, and then passes it: by a subscript, and by a pointer. */
static void closing_in(void) {
    long *a = numbers(LONG), *b = numbers(LONG);
#pragma acc data copy(a[0:LONG], b[0:LONG])
    for (int gap = 3 * N; gap >= -N; gap--) {
        long *to = b + 200, *from = to - gap;
#pragma acc kernels
        for (int i = 200; i < 200 + N; i++) a[i] = (a[i - gap] + i) % 97;
#pragma acc kernels
        for (int i = 0; i < N; i++) to[i] = (from[i] + i) % 97;
    }
    printf("%ld %ld\n", sum_of(a, LONG), sum_of(b, LONG));
}

/* The ends of a diagonal change their course half way, and its data has no clause. */
static void wavefront(void) {
    long *a = numbers(N * N);
    for (int d = 2; d < 2 * N + 3; d++) {
        int low = d - N + 1 > 1 ? d - N + 1 : 1, high = d < N ? d : N;
#pragma acc kernels
        for (int i = low; i < high; i++) a[i * N + d - i] = (a[(i - 1) * N + d - i] + a[i * N + d - i - 1]) % 1009;
        if (d % 17 == 0) a[d] += a[N * (low < N ? low : 0) + 1];
    }
    printf("%ld\n", sum_of(a, N * N));
}

/* Strides, parities and triangular numbers do not move in a line. */
static void uneven(void) {
    long *a = numbers(LONG), total = 0;
#pragma acc data copy(a[0:LONG])
    for (int k = 0; k < 90; k++) {
        int stride = 1 + k % 7, first = k % 30 * (k % 30 + 1) / 2;
        unsigned last = k % 30;
#pragma acc parallel loop reduction(+:total)
        for (unsigned i = 0; i < last; i++) {
            a[first + i * stride] += k % 2 ? i : 1;
            if (i + 1 < last) total += a[first + i * stride];
        }
    }
    printf("%ld %ld\n", sum_of(a, LONG), total);
}

static void rows_of_pointers(void) {
    long **m = malloc(N * sizeof *m), sum = 0;
    for (int i = 0; i < N; i++) m[i] = numbers(N);
    for (int k = 0; k < N; k++) {
#pragma acc parallel loop collapse(2)
        for (int i = k + 1; i < N; i++)
            for (int j = k + 1; j < N; j++) m[i][j] = (m[i][j] + m[i][k] * m[k][j] + i) % 211;
        if (k == N / 2) m[N - 1] = numbers(N);
    }
    for (int i = 0; i < N; i++) sum += sum_of(m[i], N);
    printf("%ld\n", sum);
}

int main(void) {
    growing_rows();
    closing_in();
    wavefront();
    uneven();
    rows_of_pointers();
}
