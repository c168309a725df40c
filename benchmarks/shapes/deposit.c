/* Particles in cells: an array of structs, and atomic updates of a large grid. */
#include "../yardstick/bench.h"

enum { G = 1024 };
typedef struct { float x, y, u, v; } Particle;
static int n;
static Particle *particles;
static float *density;

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop present(density)
        for (int i = 0; i < G * G; i++) density[i] = 0;
#pragma acc parallel loop present(particles, density)
        for (int p = 0; p < n; p++) {
            Particle *q = &particles[p];
            q->x += q->u, q->y += q->v;
            if (q->x >= G) q->x -= G;
            if (q->y >= G) q->y -= G;
            int i = q->x, j = q->y;
            float right = q->x - i;
#pragma acc atomic
            density[j * G + i] += 1 - right;
#pragma acc atomic
            density[j * G + (i + 1) % G] += right;
        }
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 8000000);
    particles = malloc(n * sizeof *particles), density = malloc(G * G * sizeof *density);
    double ms, sum = 0;
#pragma acc data create(particles[0:n]) copyout(density[0:G * G])
    {
#pragma acc parallel loop
        for (int p = 0; p < n; p++) particles[p] = (Particle){G * noise(4 * p), G * noise(4 * p + 1), noise(4 * p + 2), noise(4 * p + 3)};
        ms = ms_per_step(batch, 10);
    }
    for (int i = 0; i < G * G; i++) sum += (double)density[i] * (1 + i % 7);
    report("deposit", ms, sum);
}
