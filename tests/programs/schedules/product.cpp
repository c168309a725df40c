// A product of two-dimensional arrays with the strided index innermost, at a size that leaves tiles incomplete.
// test: parallel 14 16
#include <iostream>

constexpr int N = 204;

static float a[N][N], b[N][N], r[N][N];

static void multiply(float out[N][N], const float x[N][N], const float y[N][N]) {
#pragma acc kernels \
    copy(out[0:N][0:N], x[0:N][0:N], y[0:N][0:N])
    {
#pragma acc loop independent
        for (int column = 0; column < N; column++) {
#pragma acc loop independent
            for (int row = 0; row < N; row++) {
                float sum = 0;
#pragma acc loop independent reduction(+:sum)
                for (int k = 0; k < N; k++) sum += x[row][k] * y[k][column];
                out[row][column] = sum;
            }
        }
    }
}

int main() {
    for (int i = 0; i < N * N; i++) a[i / N][i % N] = i * 7 % 13 - 6, b[i / N][i % N] = i * 5 % 11 - 4;
    multiply(r, a, b);
    int wrong = 0;
    for (int row = 0; row < N; row++)
        for (int column = 0; column < N; column++) {
            int sum = 0;
            for (int k = 0; k < N; k++) sum += int(a[row][k]) * int(b[k][column]);
            wrong += r[row][column] != sum;
        }
    std::cout << wrong << " wrong, " << r[3][5] << ' ' << r[N - 1][N - 1] << '\n';
}
