/* Forces between particles that a list names as neighbours: structs that are gathered, and a cut-off. */
#include "../yardstick/bench.h"

enum { MOST = 48 };
typedef struct { float x, y, z, charge; } Particle;
static int n, *counts, *neighbours;
static Particle *particles;
static float *force;

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop present(particles, counts, neighbours, force)
        for (int i = 0; i < n; i++) {
            Particle own = particles[i];
            float fx = 0, fy = 0, fz = 0;
            for (int k = 0; k < counts[i]; k++) {
                Particle other = particles[neighbours[k * n + i]];
                float dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z, square = dx * dx + dy * dy + dz * dz + 0.1f;
                if (square < 0.8f) {
                    float strength = own.charge * other.charge / (square * square);
                    fx += strength * dx * dx, fy += strength * dy * dy, fz += strength * dz * dz;
                }
            }
            force[3 * i] = fx, force[3 * i + 1] = fy, force[3 * i + 2] = fz;
        }
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 1 << 20);
    particles = malloc(sizeof *particles * n), force = malloc(sizeof *force * 3 * n);
    counts = malloc(sizeof *counts * n), neighbours = malloc(sizeof *neighbours * MOST * n);
    double ms, sum = 0;
#pragma acc data create(particles[0:n], counts[0:n], neighbours[0:MOST * n]) copyout(force[0:3 * n])
    {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) {
            particles[i] = (Particle){noise(4 * i), noise(4 * i + 1), noise(4 * i + 2), noise(4 * i + 3)};
            counts[i] = MOST - (int)(16 * noise(i + 7));
            for (int k = 0; k < MOST; k++) neighbours[k * n + i] = (i + 1 + (int)(200 * noise(k * n + i))) % n;
        }
        ms = ms_per_step(batch, 10);
    }
    for (int i = 0; i < 3 * n; i++) sum += (double)force[i] * (1 + i % 7);
    report("forces", ms, sum);
}
