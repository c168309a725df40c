/* A region that has run before only checks its guards. Each part changes one thing that the earlier launches relied on. */
// test(separate): warning 0: not present
// test(opencl,cuda,tornado,multicore): warning 31: runs in order
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 300, ROUNDS = 12 };

struct shape {
    int n;
    long scale;
};

static long added(long *out, const long *in, int n, long step) {
    long sum = step;
#pragma acc parallel loop reduction(+:sum) copy(out[0:n]) copyin(in[0:n])
    for (int i = 0; i < n; i++) sum += out[i] = in[i] + 2 * step;
    return sum;
}

static void scaled(long *a, const struct shape *shape) {
#pragma acc parallel loop present(a[0:N])
    for (int i = 0; i < shape->n; i++) a[i] += shape->scale;
}

static void shifted(long *a, int from) {
#pragma acc kernels present(a[0:N])
    {
        long *to = a + 100;
        for (int i = 0; i < 100; i++) to[i] = a[from + i] + 2;
    }
}

static long limit;

static long clipped(long *a, int queue) {
    long most = 0, count = 0;
#pragma acc kernels present(a[0:N]) wait(queue)
    {
        for (int i = 0; i < N; i++) most = a[i] > most ? a[i] : most;
        for (int i = 0; i < N; i++) a[i] += most % 5 + limit;
        for (int i = 0; i < N; i++) count += a[i] & 1;
    }
    return most + count;
}

static void branching(long *a) {
    long sum = 0;
#pragma acc kernels present(a[0:N])
    {
        for (int i = 0; i < N; i++) sum += a[i] % 7;
        if (sum % 3 == 0)
            for (int i = 0; i < N; i++) a[i] += i % 4;
        for (int i = 0; i < N; i++) a[i] += i % 5;
    }
}

static void show(const char *what, long *a, long result) {
#pragma acc update self(a[0:N]) if_present
    for (int i = 0; i < N; i++) result += a[i] * (i % 11 + 1);
    printf("%s %ld\n", what, result);
}

int main(void) {
    long *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b), result = 0;
    for (int i = 0; i < N; i++) a[i] = i;
#pragma acc enter data copyin(a[0:N], b[0:N])
    for (int t = 0; t < ROUNDS; t++) result += added(t % 2 ? a : b, t % 2 ? b : a, t < 8 ? N : N - t, t);
    show("scalars and roles", a, result);

    for (int t = 0; t < ROUNDS; t++) {
        result += added(b, a, N, 1);
        if (t == 4) acc_copyout(b, N * sizeof *b);
        if (t == 7) acc_copyin(b, N * sizeof *b);
        result += t > 4 && t <= 7 ? b[5] : 0;
    }
    show("data that leaves", b, result);

    struct shape shape = {N, 1};
    for (int t = 0; t < ROUNDS; t++) {
        scaled(a, &shape);
        if (t == 4) shape.scale = 3;
        if (t == 8) shape.n = 17;
    }
    show("a struct on the host", a, 0);
#pragma acc data copyin(shape)
    for (int t = 0; t < 2 * ROUNDS; t++) {
        scaled(a, &shape);
        if (t == 5) {
            shape.n = 40;
#pragma acc update device(shape)
        }
        if (t >= 10 && t % 4 == 0) {
#pragma acc serial present(shape)
            shape.n += 9;
        }
    }
    show("a struct on the device", a, 0);

    for (int t = 0; t < ROUNDS; t++) shifted(a, t < 6 ? 200 : 99);
    show("overlap", a, 0);

    for (int t = 0; t < ROUNDS; t++) {
#pragma acc parallel loop present(a[0:N]) async(t / 4)
        for (int i = 0; i < N; i++) a[i] = (a[i] * 3 + t) % 1001;
        result += clipped(a, t / 4);
        limit = t;
    }
    show("results and queues", a, result);

    limit = 2;
    for (int t = 0; t < ROUNDS; t++) {
        result += clipped(a, 0);
        if (t == 5) {
            acc_copyin(&limit, sizeof limit);
#pragma acc serial present(limit)
            limit = 1000;
        }
    }
    show("a scalar that moves to the device", a, result);

    for (int t = 0; t < ROUNDS; t++) branching(a);
    show("a result that decides", a, 0);
}
