// Data without a clause, or in a clause that a loop repeats, moves only when the other side needs it. At once it would be 100 MiB.
// test(separate): warning 0: other compilers need
// test(separate): moves 2800
#include <cstdio>
#include <cstdlib>
#include <vector>

enum { N = 1 << 15, SIDE = 64, STEPS = 60 };

static void smooth(int *to, const int *from) {
    const int weights[3] = {1, 2, 1};
#pragma acc parallel loop copyin(from[0:N]) copy(to[0:N])
    for (int i = 1; i < N - 1; i++) {
        int sum = 0;
        for (int k = 0; k < 3; k++) sum += weights[k] * from[i + k - 1];
        to[i] = sum % 1009;
    }
}

int main() {
    std::vector<int> a(N), b(N), plain(N), scoped(N);
    std::vector<std::vector<int>> ragged(SIDE);
    int **rows = new int *[SIDE];
    for (int j = 0; j < SIDE; j++) rows[j] = new int[SIDE * 4](), ragged[j].assign(200 + j, j);
    for (int i = 0; i < N; i++) a[i] = i % 101;
    int *p = plain.data(), *s = scoped.data();
    long probes = 0;
    for (int step = 0; step < STEPS; step++) {
        smooth(b.data(), a.data());
        smooth(a.data(), b.data());
#pragma acc parallel loop
        for (int i = 0; i < N; i++) p[i] += i % 7;
#pragma acc data copy(s[0:N])
#pragma acc parallel loop
        for (int i = 0; i < N; i++) s[i] += 2;
#pragma acc parallel loop
        for (int j = 0; j < SIDE; j++) {
            for (int i = 0; i < SIDE * 4; i++) rows[j][i] += i + j;
            for (int &value : ragged[j]) value += 1;
        }
        if (step % 10 == 0) probes += p[N / 2] + rows[5][7], p[3] = step;
    }
    long sum = 0;
    for (int i = 0; i < N; i++) sum += a[i] + p[i] + s[i];
    for (int j = 0; j < SIDE; j++) sum += rows[j][j] + ragged[j].back();
    std::printf("%ld %ld\n", probes, sum);
}
