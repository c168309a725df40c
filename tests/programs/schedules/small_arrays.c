// Short loops over local arrays and constant tables, remainders that wrap an index around, and members loaded together.
#include <stdio.h>
enum { N = 67, Q = 5, CELLS = 5000 };
static const signed char dx[Q] = {0, 1, 0, -1, 0};
static const int dy[Q] = {0, 0, 1, 0, -1};
static const struct { short times; double plus; } rule[Q] = {{1, 0.5}, {2, 0}, {-3, 1.5}, {4, 2}};
static float from[Q * N * N], to[Q * N * N];
static struct { float x, y, z, w; } point[CELLS];
static double state[CELLS * 4];

static void periodic(int n) {
#pragma acc parallel loop collapse(2)
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            float f[Q], sum = 0;
            for (int q = 0; q < Q; q++) sum += f[q] = from[(q * n + (y - dy[q] + n) % n) * n + (x - dx[q] + n) % n];
            for (int q = Q - 1; q >= 0; q--) to[(q * n + y) * n + x] = f[q] * rule[q].times + rule[q].plus + sum + dy[(x + 3) % Q];
        }
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += to[(i + 1) % n] + 2 * to[(i + 2 * n - 1) % n] + (i - 1) % n + (i + 2) % n + (3 * i) % n;
    for (int i = 0; i < Q * n * n; i++) sum += to[i] * (1 + i % 7);
    printf("%.1f\n", sum);
}

int main(void) {
    for (int i = 0; i < Q * N * N; i++) from[i] = i * 7 % 13;
    periodic(N), periodic(40), periodic(2), periodic(1);

    for (int i = 0; i < CELLS; i++) point[i].x = i % 5, point[i].y = i % 3, point[i].z = i % 11, point[i].w = 1;
#pragma acc parallel loop
    for (int i = 0; i < CELLS; i++) {
        double a[4][4];
        point[i].w += point[i].z, point[i].x += point[i].w, point[i].y *= 2, point[i].z = point[i].x + point[i].y;
        for (int r = 0; r < 4; r++)
            for (int c = 0; c < 4; c++) a[r][c] = point[i].x + r * c;
        for (int r = 0; r < 4; r++) {
            state[i * 4 + r] = r;
            for (int c = 0; c < r; c++) state[i * 4 + r] += a[r][c] * state[i * 4 + c];
        }
        state[i * 4 + i % 4] += a[1][2];
        state[i * 4 + 1] += 1;
    }
    double sum = 0;
    for (int i = 0; i < CELLS; i++) sum += point[i].x + 2 * point[i].y + 3 * point[i].z + 4 * point[i].w;
    for (int i = 0; i < 4 * CELLS; i++) sum += state[i] * (1 + i % 7);
    printf("%.1f\n", sum);
}
