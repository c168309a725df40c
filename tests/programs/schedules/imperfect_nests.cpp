// A parallel loop around several loops is cut into several nests where that is legal, and gives the same results.
// test: parallel 20 29 39 48 57
#include <cstdio>
#include <vector>

enum { N = 40 };

struct Matrices {
    double *a, *b, *c;
};

static void print(const char *name, const double *c) {
    double sum = 0;
    for (int i = 0; i < N * N; i++) sum += c[i] * (i % 7);
    std::printf("%s %.0f\n", name, sum);
}

static void product(int n, Matrices m) {
#pragma acc parallel loop copyin(m, m.a[0:n * n], m.b[0:n * n]) copy(m.c[0:n * n])
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) m.c[i * n + j] *= 2;
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++) m.c[i * n + j] += m.a[i * n + k] * m.b[k * n + j];
    }
}

static void three_parts(int n, const double *a, const double *b, double *c) {
#pragma acc kernels copyin(a[0:n * n], b[0:n * n]) copy(c[0:n * n])
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) c[i * n + j] = j;
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
        c[i * n] = c[i * n + n - 1];
    }
}

static void keeps_a_value(int n, const double *b, double *c) {
#pragma acc kernels copyin(b[0:n * n]) copy(c[0:n * n])
    for (int i = 0; i < n; i++) {
        double first = c[i * n];
        for (int j = 0; j < n; j++) c[i * n + j] = 1;
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++) c[i * n + j] += first * b[k * n + j];
    }
}
static void scratch_row(int n, const double *b, double *c, double *row) {
#pragma acc parallel loop private(row[0:n]) copyin(b[0:n * n]) copy(c[0:n * n])
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) row[j] = i + j;
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++) c[i * n + j] += row[k] * b[k * n + j];
    }
}

static void ragged(int n, const int *starts, double *c) {
#pragma acc parallel loop copyin(starts[0:n + 1]) copy(c[0:n * n])
    for (int i = 0; i < n; i++)
        for (int k = starts[i]; k < starts[i + 1]; k++) {
#pragma acc atomic
            c[k % 5] += i;
        }
}

int main() {
    std::vector<double> a(N * N), b(N * N), c(N * N), row(N);
    std::vector<int> starts(N + 1);
    for (int i = 0; i < N * N; i++) a[i] = i % 5, b[i] = i % 3, c[i] = i % 11;
    for (int i = 0; i <= N; i++) starts[i] = i * i / 4;
    for (int round = 0; round < 4; round++) product(N, {a.data(), b.data(), c.data()});
    print("product", c.data());
    three_parts(N, a.data(), b.data(), c.data());
    print("three parts", c.data());
    keeps_a_value(N, b.data(), c.data());
    print("keeps a value", c.data());
    scratch_row(N, b.data(), c.data(), row.data());
    print("scratch row", c.data());
    ragged(N, starts.data(), c.data());
    print("ragged", c.data());
}
