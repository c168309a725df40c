/* Lattice Boltzmann, D2Q9: a small local array, constant tables, and periodic edges by `%`. */
#include "../yardstick/bench.h"

enum { Q = 9 };
static const int cx[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const float weight[Q] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
static int n;
static float *now, *next;

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop collapse(2) present(now[0:Q * n * n], next[0:Q * n * n])
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) {
                float f[Q], density = 0, ux = 0, uy = 0;
                for (int q = 0; q < Q; q++) {
                    f[q] = now[(q * n + (y - cy[q] + n) % n) * n + (x - cx[q] + n) % n];
                    density += f[q], ux += cx[q] * f[q], uy += cy[q] * f[q];
                }
                ux /= density, uy /= density;
                for (int q = 0; q < Q; q++) {
                    float along = 3 * (cx[q] * ux + cy[q] * uy);
                    float rest = weight[q] * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
                    next[(q * n + y) * n + x] = f[q] + 1.2f * (rest - f[q]);
                }
            }
        float *t = now;
        now = next, next = t;
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 2000);
    int size = Q * n * n;
    now = malloc(size * sizeof *now), next = malloc(size * sizeof *next);
    double ms, sum = 0;
#pragma acc data create(now[0:size], next[0:size])
    {
#pragma acc parallel loop
        for (int i = 0; i < size; i++) now[i] = weight[i / (n * n)] * (1 + 0.1f * noise(i));
        ms = ms_per_step(batch, 50);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < size; i++) sum += (double)now[i] * (1 + i % 7);
    }
    report("lattice", ms, sum);
}
